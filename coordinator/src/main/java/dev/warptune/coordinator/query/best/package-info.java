/** Answers {@code best}: which results match a question, and which config may be handed out. */
@Internal
package dev.warptune.coordinator.query.best;

import dev.warptune.common.Internal;
