/** The files that a campaign names, on disk or submitted: sources, the headers that they include, and arrays. */
@Internal
package dev.warptune.common.campaign.files;

import dev.warptune.common.Internal;
