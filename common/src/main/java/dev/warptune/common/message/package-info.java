/**
 * What coordinator and workers say to each other. May import {@code workload}, {@code outcome} and what those import.
 */
package dev.warptune.common.message;
