/** Arrays that a campaign's Python functions make on the submitter's machine. */
@Internal
package dev.warptune.common.campaign.python;

import dev.warptune.common.Internal;
