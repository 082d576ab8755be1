/** The back end for NVIDIA's GPUs, through JCuda's driver API and NVML. May import {@code pipeline}, its toolchains and what they import. */
package dev.warptune.worker.cuda;
