/** Answers {@code compare}: how each config does on each device, and which configs cover them all. */
@Internal
package dev.warptune.coordinator.query.compare;

import dev.warptune.common.Internal;
