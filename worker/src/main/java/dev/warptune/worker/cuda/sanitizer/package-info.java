/** Runs finalists under compute-sanitizer, and reads its reports. */
@Internal
package dev.warptune.worker.cuda.sanitizer;

import dev.warptune.common.Internal;
