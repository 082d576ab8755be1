/**
 * Writes a first campaign for a kernel, by matching patterns in its source without parsing it. May import
 * {@code syntax}, {@code expression}, {@code workload} and {@code outcome}.
 */
package dev.warptune.common.draft;
