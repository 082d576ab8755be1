/** Takes jobs through compilers and a device. It knows back ends and toolchains only through their interfaces. */
@Internal
package dev.warptune.worker.pipeline;

import dev.warptune.common.Internal;
