/** Tunes one target: screening, the final round, and the checks of its finalists. */
@Internal
package dev.warptune.coordinator.core.tune;

import dev.warptune.common.Internal;
