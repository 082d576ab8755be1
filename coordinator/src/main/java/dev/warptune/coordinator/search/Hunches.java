package dev.warptune.coordinator.search;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;

/** What is believed of a variant before any result here: powers of two do well, and so does what did well elsewhere. */
final class Hunches {
    private static final double AWKWARD_VALUE = -0.4;
    private static final double DOUBT_OF_AWKWARD = 0.3;
    private static final double TRUST_IN_OTHERS = 0.5;
    private static final double DOUBT_OF_OTHERS = 0.45;

    /** How many of another device's results estimate those that it lacks. */
    private static final int FOR_ESTIMATES = 64;

    private final List<Axis> axes;
    private final Similarity usual;
    private final List<LongToDoubleFunction> others = new ArrayList<>();

    Hunches(List<Axis> axes) {
        this.axes = axes;
        usual = new Similarity(axes);
    }

    /** Its speeds are scaled to 0 for the mean and 2 for the best. */
    void add(Experience other) {
        DoubleSummaryStatistics all =
                other.speeds().values().stream().mapToDouble(speed -> speed).summaryStatistics();
        double unit = Math.max(all.getMax() - all.getAverage(), Double.MIN_NORMAL) / 2;
        List<Long> ranked = other.ranked().toList();
        GaussianProcess estimates = new GaussianProcess(usual);
        // The best half of them, and others evenly spread.
        int stride = Math.max(1, 2 * ranked.size() / FOR_ESTIMATES);
        IntStream.range(0, ranked.size())
                .filter(rank -> rank < FOR_ESTIMATES / 2 || rank % stride == 0)
                .forEach(rank -> estimates.add(plain(ranked.get(rank))));
        estimates.observe(estimates.points().stream()
                .mapToDouble(point -> (other.speeds().getOrDefault(point.index(), 0.0) - all.getAverage()) / unit)
                .toArray());
        others.add(index -> {
            Double speed = other.speeds().get(index);
            return speed == null ? estimates.new Prediction(plain(index)).mean() : (speed - all.getAverage()) / unit;
        });
    }

    boolean warm() {
        return !others.isEmpty();
    }

    Point point(long index) {
        int[] levels = usual.levels(index);
        double[] hints = new double[others.size() + 1];
        int awkward = 0;
        for (int a = 0; a < levels.length; a++) {
            awkward += axes.get(a).awkward(levels[a]) ? 1 : 0;
        }
        hints[0] = DOUBT_OF_AWKWARD * awkward;
        double hunch = AWKWARD_VALUE * awkward;
        for (int o = 0; o < others.size(); o++) {
            double there = others.get(o).applyAsDouble(index);
            hints[o + 1] = DOUBT_OF_OTHERS * there / Math.sqrt(others.size());
            hunch += TRUST_IN_OTHERS * there / others.size();
        }
        return new Point(index, levels, hunch, hints);
    }

    private Point plain(long index) {
        return new Point(index, usual.levels(index), 0, new double[0]);
    }
}
