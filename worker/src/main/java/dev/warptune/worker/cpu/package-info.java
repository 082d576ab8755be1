/** The CPU as a device, for C kernels. May import {@code measure} and what it imports. */
package dev.warptune.worker.cpu;
