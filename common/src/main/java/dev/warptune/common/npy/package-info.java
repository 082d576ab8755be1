/** Reads NumPy's .npy files as streams. May import {@code workload}. */
package dev.warptune.common.npy;
