package dev.warptune.coordinator.search;

import java.util.ArrayList;
import java.util.List;

/** What is believed of a variant before any result here: powers of two do well, and so does what did well elsewhere. */
final class Priors {
    private static final double AWKWARD_VALUE = -0.4;
    private static final double DOUBT_OF_AWKWARD = 0.3;
    private static final double DOUBT_OF_OTHERS = 1.3;

    /** The base scale of a variant that failed everywhere else. A winner elsewhere has this plus 1. */
    private static final double LEAST_SCALE = 0.3;

    private final List<Axis> axes;
    private final List<TransferModel> others = new ArrayList<>();

    Priors(List<Axis> axes) {
        this.axes = axes;
    }

    void add(TransferModel other) {
        others.add(other);
    }

    boolean warm() {
        return !others.isEmpty();
    }

    Point point(long index) {
        int[] levels = new int[axes.size()];
        int awkward = 0;
        for (int a = 0; a < levels.length; a++) {
            levels[a] = axes.get(a).level(index);
            awkward += axes.get(a).awkward(levels[a]) ? 1 : 0;
        }
        double[] hints = new double[others.size() + 1];
        hints[0] = DOUBT_OF_AWKWARD * awkward;
        double highest = 0;
        for (int o = 0; o < others.size(); o++) {
            double share = others.get(o).shareOfBest(index);
            hints[o + 1] = DOUBT_OF_OTHERS * share / Math.sqrt(others.size());
            // Compare within a code path: the best path varies between devices more than the best values in it.
            highest = Math.max(highest, others.get(o).shareOfItsPath(index));
        }
        return new Point(
                index,
                levels,
                warm() ? 0 : AWKWARD_VALUE * awkward,
                hints,
                warm() ? Math.pow(LEAST_SCALE + highest, 1.4) : 1);
    }
}
