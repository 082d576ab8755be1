/** NVRTC, the usual compiler for CUDA. */
@Internal
package dev.warptune.worker.toolchain.nvrtc;

import dev.warptune.common.Internal;
