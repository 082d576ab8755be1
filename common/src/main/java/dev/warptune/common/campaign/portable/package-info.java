/** How to run a campaign's kernel at any size, as data that a program without the engine can follow. */
@Internal
package dev.warptune.common.campaign.portable;

import dev.warptune.common.Internal;
