/** The export format {@code tuned}: the winners' binaries, their source and the rule for choosing, in one file. */
@Internal
package dev.warptune.cli.tuned;

import dev.warptune.common.Internal;
