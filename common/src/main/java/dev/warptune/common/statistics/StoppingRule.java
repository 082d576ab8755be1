package dev.warptune.common.statistics;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides when there are enough samples. The caller measures the time, and asks after each sample or round. */
public final class StoppingRule {
    /** No final round has fewer rounds, however long they take: an interval needs them. */
    public static final int MIN_ROUNDS = 6;

    /** No variant is screened with more samples. */
    public static final int MAX_SAMPLES = 25;

    /** No final round has more rounds. */
    public static final int MAX_ROUNDS = 300;

    private static final Duration SCREENING_CAP = Duration.ofMillis(20);
    private static final int SAMPLES_TO_JUDGE_NOISE = 5;

    /** Screening stops once the standard error is at most this share of the time. */
    private static final double QUIET = 0.003;

    /** A disturbance, such as another process's time slice, is taken to add no more than this to a sample. */
    private static final double LONGEST_DISTURBANCE_US = 100_000;

    /** A few ticks of the timer, which are a large share of the shortest kernels. */
    private static final double JITTER_US = 0.2;

    private static final Duration FINAL_CAP = Duration.ofMillis(300);
    private static final int ROUNDS_TO_JUDGE_NOISE = 12;

    private StoppingRule() {}

    /**
     * Whether to stop sampling one variant. It is dropped early when even its fastest sample is clearly behind the best,
     * so that no single outlier can drop it; otherwise it is sampled until its noise is small or its time is up.
     *
     * @param spent on taking these samples, flushes included
     * @param bestUs the best time known; null when none is, or when a slow variant can still win
     */
    public static boolean screeningDone(List<Double> samplesUs, Duration spent, @Nullable Double bestUs) {
        int count = samplesUs.size();
        if (count == 0) {
            return false;
        }
        if (bestUs != null && clearlySlower(Collections.min(samplesUs), count, bestUs)) {
            return true;
        }
        if (count >= MAX_SAMPLES || (count >= 3 && spent.compareTo(SCREENING_CAP) >= 0)) {
            return true;
        }
        if (count < SAMPLES_TO_JUDGE_NOISE) {
            return false;
        }
        Series series = Series.of(samplesUs);
        return series.standardError() <= QUIET * series.mean();
    }

    private static boolean clearlySlower(double fastestUs, int count, double bestUs) {
        double leadUs = count == 1 ? LONGEST_DISTURBANCE_US : JITTER_US;
        return fastestUs > bestUs * (count <= 2 ? 1.10 : 1.04) + leadUs;
    }

    /**
     * Whether to end a final round: when every contender's gap to the best is known to half the margin of a tie, or
     * time is up.
     *
     * @param samples as for {@link Ranking#of}, after a whole number of rounds
     * @param spent on all rounds so far
     */
    public static boolean finalRoundDone(List<List<Double>> samples, Duration spent) {
        if (samples.isEmpty()) {
            return true;
        }
        int rounds = samples.get(0).size();
        if (rounds < MIN_ROUNDS) {
            return false;
        }
        if (rounds >= MAX_ROUNDS || spent.compareTo(FINAL_CAP) >= 0) {
            return true;
        }
        // Testing after every round would cost as much as the rounds, and would more often stop early by chance.
        boolean look = rounds >= ROUNDS_TO_JUDGE_NOISE && rounds % (ROUNDS_TO_JUDGE_NOISE / 2) == 0;
        return look && Ranking.of(samples).resolvedTo(Ranking.MARGIN / 2);
    }
}
