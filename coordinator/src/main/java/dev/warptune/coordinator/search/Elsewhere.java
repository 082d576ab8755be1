package dev.warptune.coordinator.search;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A model of one other device's results. It fills their gaps, and tells which parameters matter to the kernel. */
final class Elsewhere {
    private static final int SAMPLE = 150;

    /** The sample is drawn from so many of the fastest, and leans to the top. */
    private static final int SAMPLED_RANKS = 1400;

    private static final int FITS = 3;
    private static final int MOST_ESTIMATES = 20_000;

    private final Map<Long, Double> speeds;
    private final double fastest;
    private final Similarity similarity;
    private final Surrogate model;
    private final Map<Long, Double> estimates = new HashMap<>();

    Elsewhere(Experience experience, List<Axis> axes, Random random) {
        speeds = experience.speeds();
        fastest = Collections.max(speeds.values());
        similarity = new Similarity(axes);
        model = new Surrogate(new Hunches(axes), similarity, random);
        List<Long> ranked = experience.ranked().limit(SAMPLED_RANKS).toList();
        for (int i = 0; i < Math.min(SAMPLE, ranked.size()); i++) {
            long index = ranked.get(ranked.size() <= SAMPLE ? i : random.nextInt(1 + i * ranked.size() / SAMPLE));
            model.heard(index, speeds.getOrDefault(index, 0.0));
        }
        for (int fit = 0; fit < FITS; fit++) {
            model.fit();
        }
        model.update();
    }

    Similarity similarity() {
        return similarity;
    }

    /** From 0 to 1. */
    double shareOfBest(long index) {
        Double speed = speeds.get(index);
        if (speed != null) {
            return speed / fastest;
        } else if (estimates.size() > MOST_ESTIMATES) {
            estimates.clear();
        }
        return estimates.computeIfAbsent(
                index, absent -> Math.sqrt(Math.max(0, Math.min(1, model.expected(model.predict(index))))));
    }
}
