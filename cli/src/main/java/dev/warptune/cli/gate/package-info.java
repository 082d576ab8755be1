/** Saves a campaign's winners in a file, and later judges the campaign against them. */
@Internal
package dev.warptune.cli.gate;

import dev.warptune.common.Internal;
