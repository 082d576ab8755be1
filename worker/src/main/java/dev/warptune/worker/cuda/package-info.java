/** The back end for NVIDIA's GPUs, through JCuda's driver API. May import {@code nvml}, {@code pipeline}, its toolchains and what they import. */
package dev.warptune.worker.cuda;
