/**
 * An NVIDIA GPU as a device, through JCuda's driver API and NVML. May import {@code measure} and what it imports.
 */
package dev.warptune.worker.cuda;
