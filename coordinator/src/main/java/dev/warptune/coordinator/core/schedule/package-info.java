/** Shares a fleet among targets: which workers there are, whose turn it is, and which jobs are open. */
@Internal
package dev.warptune.coordinator.core.schedule;

import dev.warptune.common.Internal;
