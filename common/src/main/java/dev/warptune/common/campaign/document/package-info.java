/** The tree of a YAML or JSON file, in which every entry knows its place for error messages. */
@Internal
package dev.warptune.common.campaign.document;

import dev.warptune.common.Internal;
