/** The stored results that count for a campaign today, which every question starts from. */
@Internal
package dev.warptune.coordinator.query.results;

import dev.warptune.common.Internal;
