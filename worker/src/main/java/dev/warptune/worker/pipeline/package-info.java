/** Takes jobs through compilers and a device. It knows back ends and toolchains only by their seams: {@code Backend}, {@code Hardware}, {@code Compiler} and {@code Device}. */
@Internal
package dev.warptune.worker.pipeline;

import dev.warptune.common.Internal;
