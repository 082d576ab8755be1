/** The back end for C kernels on the CPU. May import {@code pipeline}, its toolchain and what they import. */
package dev.warptune.worker.cpu;
