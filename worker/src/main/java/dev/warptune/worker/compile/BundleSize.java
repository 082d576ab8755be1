package dev.warptune.worker.compile;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How many variants of one source share a translation unit, as learnt from its compiles so far. */
final class BundleSize {
    /** More than this saves little more time. */
    private static final int LARGEST = 16;
    /** Small, since nothing is yet known of how long a variant takes. */
    private static final int FIRST = 4;

    private static final double RECOVERY = 1 / 32.0;
    /** NVRTC's own fixed cost is 25 to 45 ms, so longer bundles would only hold results back. */
    private static final Duration USUAL_LENGTH = Duration.ofSeconds(2);
    /** Headers such as CUB's take seconds, whatever the variant. The quickest lone compile bounds that cost. */
    private static final int LONE_COMPILES = 4;
    /** A bundle has the deadline of one variant, and aims this many times lower. */
    private static final int DEADLINE_MARGIN = 4;

    private double size = FIRST;
    private @Nullable Duration quickestAlone;

    int variants() {
        return (int) size;
    }

    /** Learns from a compile that gave binaries. */
    void compiled(int variants, Duration took, Duration deadline) {
        if (variants > 1) {
            long fits = variants * length(deadline).toNanos() / Math.max(1, took.toNanos());
            size = Math.max(2, Math.min(fits, Math.min(LARGEST, 2 * variants())));
            return;
        }
        if (quickestAlone == null || took.compareTo(quickestAlone) < 0) {
            quickestAlone = took;
        }
        if (size < 2) {
            size += RECOVERY;
        }
    }

    /** Halves the size. At a size of 1, each variant that compiles raises it a little. */
    void failed() {
        size = Math.max(1, variants() / 2.0);
    }

    private Duration length(Duration deadline) {
        Duration wanted = quickestAlone == null
                ? USUAL_LENGTH
                : Collections.max(List.of(USUAL_LENGTH, quickestAlone.multipliedBy(LONE_COMPILES)));
        return Collections.min(List.of(wanted, deadline.dividedBy(DEADLINE_MARGIN)));
    }
}
