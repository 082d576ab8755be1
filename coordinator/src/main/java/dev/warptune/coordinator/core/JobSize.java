package dev.warptune.coordinator.core;

import java.time.Duration;

/** Sizes jobs to about a second: long enough to hide Kafka's round trip, short enough to share a fleet fairly. */
final class JobSize {
    private static final int FIRST = 8;
    private static final int MOST = 1024;

    private double variantsPerSecond = FIRST;
    private int lookahead;

    void observe(int variants, Duration took) {
        if (variants <= 0) {
            return;
        }
        double rate = Math.min(MOST, variants / Math.max(took.toMillis() / 1e3, 1e-3));
        // One job of unusually quick failures must not make the next ones take minutes.
        variantsPerSecond = Math.max(1, Math.min(rate, variantsPerSecond * 4));
    }

    /** While the store answers everything, more is asked of it at a time. */
    void recalled(int asked, int missing) {
        lookahead = missing == 0 ? Math.min(MOST, 2 * asked) : 0;
    }

    int toAsk(long remaining, int workers) {
        return Math.max(lookahead, next(remaining, workers));
    }

    /** Near the end jobs shrink, so that all workers finish together. */
    int next(long remaining, int workers) {
        return (int) Math.max(1, Math.min(Math.round(variantsPerSecond), remaining / workers));
    }
}
