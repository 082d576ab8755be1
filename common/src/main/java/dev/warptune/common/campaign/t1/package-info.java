/** Reads T1 files, by restating them in the keys of a campaign file. */
@Internal
package dev.warptune.common.campaign.t1;

import dev.warptune.common.Internal;
