/** nvcc, for CUDA sources that need the host's headers. */
@Internal
package dev.warptune.worker.toolchain.nvcc;

import dev.warptune.common.Internal;
