/** The sensors of NVIDIA's GPUs, for every back end that runs on one. May import {@code measure}. */
@Internal
package dev.warptune.worker.nvml;

import dev.warptune.common.Internal;
