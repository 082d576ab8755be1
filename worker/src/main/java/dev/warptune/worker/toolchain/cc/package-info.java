/** The system's C compiler. */
@Internal
package dev.warptune.worker.toolchain.cc;

import dev.warptune.common.Internal;
