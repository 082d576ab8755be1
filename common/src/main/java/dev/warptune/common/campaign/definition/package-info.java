/** A campaign after reading and before evaluation: its formulas and rules, whatever format it came from. */
@Internal
package dev.warptune.common.campaign.definition;

import dev.warptune.common.Internal;
