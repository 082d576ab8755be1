/** The back end for OpenCL devices. Their compiler is a part of the driver, so its toolchain is here too. May import {@code pipeline} and what that imports. */
@Internal
package dev.warptune.worker.opencl;

import dev.warptune.common.Internal;
