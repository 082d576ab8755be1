package dev.warptune.worker.compile;

import java.time.Duration;

/**
 * How many variants of one source share a translation unit. A compile is taken to have a fixed cost and a cost for each
 * variant, which follow from the quickest compile so far and the latest larger one.
 */
final class BundleSize {
    /** More than this saves little more time. */
    private static final int LARGEST = 16;
    /** Small, since nothing is yet known of how long a variant takes. */
    private static final int FIRST = 4;

    private static final double RECOVERY = 1 / 32.0;
    /** NVRTC's own fixed cost is 25 to 45 ms, so longer bundles would only hold results back. */
    private static final double USUAL_SECONDS = 2;
    /** Headers such as CUB's take seconds. A bundle may last this many times its fixed cost. */
    private static final int TIMES_THE_FIXED_COST = 4;
    /** A lower fixed cost than this is no reason to leave another compiler idle. */
    private static final double HIGH_FIXED_SECONDS = USUAL_SECONDS / TIMES_THE_FIXED_COST;
    /** A bundle has the deadline of one variant, and aims this many times lower. */
    private static final int DEADLINE_MARGIN = 4;

    private double most = FIRST;
    private int quickestVariants = LARGEST;
    private double quickestSeconds = Double.POSITIVE_INFINITY;
    private boolean fitted;
    private double fixedSeconds;
    private double secondsEach;

    /** @param share how many of the waiting variants one compiler can take, and leave the others as many */
    int variants(int share) {
        return Math.min((int) most, Math.max(share, cheaperThanTheFixedCost()));
    }

    /** Learns from a compile that gave binaries. */
    void compiled(int variants, Duration took, Duration deadline) {
        double seconds = Math.max(1, took.toNanos()) / 1e9;
        if (variants > quickestVariants) {
            secondsEach = Math.max(0, seconds - quickestSeconds) / (variants - quickestVariants);
            fixedSeconds = Math.max(0, seconds - variants * secondsEach);
            fitted = true;
        }
        if (seconds < quickestSeconds) {
            quickestVariants = variants;
            quickestSeconds = seconds;
        }
        if (variants > 1) {
            double aim = Math.min(
                    Math.max(USUAL_SECONDS, TIMES_THE_FIXED_COST * fixedSeconds),
                    deadline.toMillis() / 1e3 / DEADLINE_MARGIN);
            most = Math.max(2, Math.min((int) (variants * aim / seconds), Math.min(LARGEST, 2 * (int) most)));
        } else if (most < 2) {
            most += RECOVERY;
        }
    }

    /** Halves the size. At a size of 1, each variant that compiles raises it a little. */
    void failed() {
        most = Math.max(1, (int) most / 2.0);
    }

    /** So many go together even from a short queue. A fleet's jobs would otherwise never grow enough to lengthen it. */
    private int cheaperThanTheFixedCost() {
        if (!fitted) {
            // One pair shows whether a slow compile is slow for its headers.
            return Double.isFinite(quickestSeconds) && quickestSeconds >= HIGH_FIXED_SECONDS ? 2 : 1;
        }
        return fixedSeconds < HIGH_FIXED_SECONDS ? 1 : (int) Math.max(1, Math.min(LARGEST, fixedSeconds / secondsEach));
    }
}
