package dev.warptune.coordinator.core.tune;

import java.time.Duration;

/** Sizes jobs to about a second: long enough to hide Kafka's round trip, short enough to share a fleet fairly. */
public final class JobSize {
    private static final int MOST = 1024;

    private static final double MOST_SECONDS = 60;

    private double size = 1;
    private double secondsForOne = Double.MAX_VALUE;
    private int lookahead;

    public void observe(int variants, Duration took) {
        if (variants <= 0) {
            return;
        }
        double seconds = Math.max(took.toMillis() / 1e3, 1e-3);
        secondsForOne = variants == 1 ? Math.min(secondsForOne, seconds) : secondsForOne;
        // Where even one variant takes long to compile, only a job of several keeps all of a worker's compilers busy.
        double aim = secondsForOne > MOST_SECONDS ? 1 : Math.max(1, Math.min(MOST_SECONDS, 2 * secondsForOne));
        // One job of unusually quick failures must not make the next ones take minutes.
        size = Math.max(1, Math.min(Math.min(MOST, size * 4), variants * aim / seconds));
    }

    /** Doubles the size of the next look-up for as long as the store has every result. */
    public void recalled(int asked, int missing) {
        lookahead = missing == 0 ? Math.min(MOST, 2 * asked) : 0;
    }

    int toAsk(long remaining, int workers) {
        return Math.max(lookahead, next(remaining, workers));
    }

    /** Near the end jobs shrink, so that all workers finish together. */
    public int next(long remaining, int workers) {
        return (int) Math.max(1, Math.min(Math.round(size), remaining / workers));
    }
}
