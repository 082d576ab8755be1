/** Reads CUDA machine code with NVIDIA's tools. May import {@code outcome} and what that imports. */
package dev.warptune.common.sass;
