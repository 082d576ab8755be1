/** What NVRTC and nvcc have in common: the toolkit, their options, and reading the PTX and cubins that they make. */
@Internal
package dev.warptune.worker.toolchain.cubin;

import dev.warptune.common.Internal;
