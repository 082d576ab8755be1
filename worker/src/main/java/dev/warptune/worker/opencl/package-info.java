/** The back end for OpenCL devices. Their compiler is a part of the driver, so its toolchain is here too. May import {@code nvml}, {@code pipeline} and what they import. */
@Internal
package dev.warptune.worker.opencl;

import dev.warptune.common.Internal;
