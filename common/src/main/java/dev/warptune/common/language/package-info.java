/** What differs between kernel languages when a campaign is read or drafted: one {@code Dialect} for each. */
@Internal
package dev.warptune.common.language;

import dev.warptune.common.Internal;
