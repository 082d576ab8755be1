/**
 * Writes a first campaign for a kernel, by reading its source as a hurried person would. May import {@code syntax},
 * {@code expression}, {@code workload} and {@code outcome}.
 */
package dev.warptune.common.draft;
