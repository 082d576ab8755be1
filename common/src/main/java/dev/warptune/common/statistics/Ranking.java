package dev.warptune.common.statistics;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The verdict of a final round: the best contender, and those that cannot be told from it.
 *
 * <p>Each sample is first divided by the level of its round, which takes out the drift that all contenders share. A
 * contender is then compared with the best round by round, and is called worse only if it is worse by more than
 * {@link #MARGIN} in a t-test corrected for every pair that could have been compared, since the best was picked by the
 * same samples.
 */
public final class Ranking {
    /** Copies of one kernel differ by about this share, depending on where their code lies in memory. */
    static final double MARGIN = 0.005;

    /** The chance of calling any of several equal contenders worse, before the margin lowers it further. */
    private static final double FALSE_CLAIM = 0.02;

    /** A single round says nothing of the noise, so only a gap this wide is believed. */
    private static final double OBVIOUS_GAP = 0.25;

    /** Contenders differ in noise, so their pooled variance gets the degrees of freedom of at most this many series. */
    private static final int BORROWED_SERIES = 3;

    private final List<Series> taken;
    private final List<Series> levelled;
    private final int best;
    private final List<Gap> gaps;
    private final double typicalVariance;

    private Ranking(List<Series> taken) {
        this.taken = taken;
        levelled = levelled(taken);
        int lowest = 0;
        for (int i = 1; i < levelled.size(); i++) {
            if (levelled.get(i).mean() < levelled.get(lowest).mean()) {
                lowest = i;
            }
        }
        best = lowest;
        gaps = levelled.stream()
                .map(series -> Gap.between(series, levelled.get(best)))
                .toList();
        double[] variances = IntStream.range(0, gaps.size())
                .filter(i -> i != best)
                .mapToDouble(i -> gaps.get(i).variance())
                .toArray();
        typicalVariance = variances.length == 0 ? 0 : Series.median(variances);
    }

    /**
     * @param samples for each of one or more contenders, equally many positive costs (lower is better), where sample i
     *     of each was taken in round i
     */
    public static Ranking of(List<List<Double>> samples) {
        if (samples.stream().mapToInt(List::size).distinct().count() != 1) {
            throw new IllegalArgumentException("expected contenders with equally many samples, not "
                    + samples.stream().map(List::size).toList());
        }
        return new Ranking(samples.stream().map(Series::of).toList());
    }

    /** The contender with the lowest estimate; of equals, the first. */
    public int best() {
        return best;
    }

    /** The interval includes drift, so two contenders' intervals may overlap even when their gap is certain. */
    public Estimate estimate(int contender) {
        Series series = levelled.get(contender);
        // Clamp to the contender's own samples, since among few contenders a rival's noise can set a round's level.
        Series own = taken.get(contender);
        java.util.DoubleSummaryStatistics samples =
                IntStream.range(0, own.size()).mapToDouble(own::get).summaryStatistics();
        return Estimate.around(
                Math.max(samples.getMin(), Math.min(series.mean(), samples.getMax())),
                Math.max(series.halfWidth(), taken.get(contender).halfWidth()));
    }

    /** Also true for the best contender itself. */
    public boolean tiedWithBest(int contender) {
        if (contender == best) {
            return true;
        }
        Gap gap = gaps.get(contender);
        if (gap.rounds() < 2) {
            return gap.mean() < OBVIOUS_GAP;
        }
        int others = gaps.size() - 1;
        int freedom = (gap.rounds() - 1) * Math.min(others, BORROWED_SERIES);
        double critical = Student.exceeded(freedom, FALSE_CLAIM / (others * (others + 1.0)));
        // Use at least the typical variance, since among many pairs some have a low one by chance.
        double error = Math.sqrt(Math.max(gap.variance(), typicalVariance) / gap.rounds());
        return gap.mean() - MARGIN <= critical * error;
    }

    /** Whether every gap to the best is known to within this share of the cost, or to within a tenth of the gap. */
    boolean resolvedTo(double share) {
        if (gaps.size() == 1) {
            return taken.get(best).halfWidth() <= share * taken.get(best).mean();
        }
        return gaps.stream().allMatch(gap -> gap.halfWidth() <= Math.max(share, gap.mean() / 10));
    }

    private static List<Series> levelled(List<Series> taken) {
        if (taken.size() == 1) {
            return taken;
        }
        double[] levels = new double[taken.get(0).size()];
        Arrays.setAll(levels, round -> level(taken, round));
        double usualLevel = new Series(levels).mean();
        List<Series> levelled = new ArrayList<>();
        for (Series series : taken) {
            double[] costs = new double[levels.length];
            for (int round = 0; round < costs.length; round++) {
                costs[round] = series.get(round) * (usualLevel / levels[round]);
            }
            levelled.add(new Series(costs));
        }
        return levelled;
    }

    /** How slow the device was in one round: the mean of the middle half of the contenders' relative costs. */
    private static double level(List<Series> taken, int round) {
        boolean allDisturbed = taken.stream().allMatch(series -> series.disturbed(round));
        double[] shares = taken.stream()
                .filter(series -> allDisturbed || !series.disturbed(round))
                .mapToDouble(series -> series.get(round) / series.mean())
                .sorted()
                .toArray();
        int quarter = shares.length / 4;
        return Arrays.stream(shares, quarter, shares.length - quarter).average().orElseThrow();
    }
}
