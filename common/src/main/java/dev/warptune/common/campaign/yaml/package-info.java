/** Reads warptune's own campaign format into a {@code Definition}. */
@Internal
package dev.warptune.common.campaign.yaml;

import dev.warptune.common.Internal;
