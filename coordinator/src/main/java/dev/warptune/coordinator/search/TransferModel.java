package dev.warptune.coordinator.search;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A model of one other device's results. It predicts the missing ones, and shows which parameters matter. */
final class TransferModel {
    private static final int SAMPLE = 150;

    /** The sample is drawn from this many of the fastest variants, with a bias to the top. */
    private static final int SAMPLED_RANKS = 1400;

    private static final int PROMISING = 100;
    private static final int FITS = 3;
    private static final int MOST_ESTIMATES = 20_000;

    private final Map<Long, Double> speeds;
    private final double fastest;
    private final List<Axis> choices;
    private final Map<Long, Double> fastestOfPath = new HashMap<>();
    private final Similarity similarity;
    private final Surrogate model;
    private final List<Long> promising;
    private final Map<Long, Double> estimates = new HashMap<>();

    TransferModel(Experience experience, List<Axis> axes, Random random) {
        speeds = experience.speeds();
        fastest = Collections.max(speeds.values());
        choices = axes.stream().filter(Axis::isChoice).toList();
        speeds.forEach((index, speed) -> fastestOfPath.merge(path(index), speed, Math::max));
        similarity = new Similarity(axes);
        model = new Surrogate(new Priors(axes), similarity, random);
        List<Long> ranked = experience.ranked().limit(SAMPLED_RANKS).toList();
        for (int i = 0; i < Math.min(SAMPLE, ranked.size()); i++) {
            long index = ranked.get(ranked.size() <= SAMPLE ? i : random.nextInt(1 + i * ranked.size() / SAMPLE));
            model.heard(index, speeds.getOrDefault(index, 0.0));
        }
        for (int fit = 0; fit < FITS; fit++) {
            model.fit();
        }
        model.update();
        promising = ranked.stream()
                .sorted(Comparator.comparingDouble(index -> -shareOfItsPath(index)))
                .limit(PROMISING)
                .toList();
    }

    Similarity similarity() {
        return similarity;
    }

    /** Speed from 0 to 1, relative to the best with the same words and flags, or to half the overall best if higher. */
    double shareOfItsPath(long index) {
        return shareOfBest(index) / Math.max(0.5, fastestOfPath.getOrDefault(path(index), fastest) / fastest);
    }

    /** The leaders of each code path. */
    List<Long> promising() {
        return promising;
    }

    private long path(long index) {
        long path = 0;
        for (Axis choice : choices) {
            path = path * choice.levels() + choice.level(index);
        }
        return path;
    }

    /** Speed from 0 to 1, relative to the best. */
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
