/** Answers {@code compare --previous}: what has changed since an earlier run. */
@Internal
package dev.warptune.coordinator.query.regression;

import dev.warptune.common.Internal;
