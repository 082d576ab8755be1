package dev.warptune.coordinator.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/** A model of speed over the space, kept in step with proposals and results at a bounded cost. */
final class Surrogate {
    /** A fit's cost is cubic in its points. Past this many, the model keeps the fastest results and a random sample. */
    private static final int MOST_POINTS = 200;

    private static final int MOST_AWAITED = 32;
    private static final int MOST_BETWEEN_FITS = 64;
    private static final double GROWTH_BETWEEN_FITS = 1.2;

    /** Widens the model's uncertainty, which results from one corner of a space make too narrow. */
    private static final double BOLDNESS = 2.3;

    /** The first results of a warm start are all alike, yet devices differ by at least this share. */
    private static final double LEAST_WARM_SPREAD = 0.4;

    /** A warm start begins near an optimum, so two proposals in three aim to beat its squared speed by this factor. */
    private static final double LEAP = 1.5;

    private final Priors priors;
    private final Similarity similarity;
    private final Random random;
    private final Map<Long, Double> speeds = new HashMap<>();
    private final SortedSet<Evaluation> ranked = new TreeSet<>(Evaluation.FASTEST_FIRST);
    private final List<Long> heard = new ArrayList<>();
    private final Set<Long> awaited = new LinkedHashSet<>();

    /** Variants that were proposed or have a result, and are not yet in the Gaussian process. */
    private final Set<Long> arrived = new LinkedHashSet<>();

    private GaussianProcess process;
    private GaussianProcess.Observed speed;
    private GaussianProcess.Observed passing;
    private int refitAt;
    private double centre;
    private double unit;

    Surrogate(Priors priors, Similarity similarity, Random random) {
        this.priors = priors;
        this.similarity = similarity;
        this.random = random;
        process = new GaussianProcess(similarity);
        speed = process.new Observed(new double[0]);
        passing = speed;
    }

    void proposed(long index) {
        awaited.add(index);
        arrived.add(index);
    }

    void heard(long index, double speed) {
        if (speeds.putIfAbsent(index, speed) == null) {
            heard.add(index);
            ranked.add(new Evaluation(index, speed));
            if (!awaited.remove(index)) {
                arrived.add(index);
            }
        }
    }

    int results() {
        return heard.size();
    }

    List<Long> leaders(int most) {
        return ranked.stream()
                .limit(most)
                .filter(trial -> trial.speed() > 0)
                .map(Evaluation::index)
                .toList();
    }

    /** Adds new proposals and results. Returns true if the model was refitted, which invalidates every prediction. */
    boolean update() {
        boolean refit = heard.size() >= refitAt
                || process.points().size() + arrived.size() > MOST_POINTS + MOST_AWAITED + MOST_BETWEEN_FITS;
        if (refit) {
            fit();
        }
        arrived.forEach(index -> process.add(priors.point(index)));
        arrived.clear();
        speed = process.new Observed(values());
        passing = process.new Observed(Arrays.stream(speeds()).map(Math::signum).toArray());
        return refit;
    }

    GaussianProcess.Prediction predict(long index) {
        return process.new Prediction(priors.point(index));
    }

    /** The predicted squared speed, relative to the best seen. */
    double expected(GaussianProcess.Prediction prediction) {
        return prediction.point().scale() * (centre + unit * (prediction.point().prior() + prediction.mean(speed)));
    }

    /** Discounted by the risk of failure. The normal distribution's integral and far tail are approximated. */
    double expectedImprovement(GaussianProcess.Prediction prediction) {
        double deviation = BOLDNESS * prediction.point().scale() * unit * prediction.deviation(speed);
        boolean leap = priors.warm() && (heard.size() + awaited.size()) % 3 != 0;
        double z = (expected(prediction) - (leap ? LEAP : 1)) / deviation;
        double density = Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI);
        double chance = Math.max(0.01, Math.min(1, prediction.mean(passing)));
        return chance
                * chance
                * deviation
                * (z < -2
                        ? density / (z * z + 2.4)
                        : density + z / (1 + Math.exp(-1.5976 * z * (1 + 0.04417 * z * z))));
    }

    void fit() {
        arrived.clear();
        refitAt = Math.max(heard.size() + 2, (int) (heard.size() * GROWTH_BETWEEN_FITS));
        Set<Long> chosen = new LinkedHashSet<>(heard.size() <= MOST_POINTS ? heard : leaders(MOST_POINTS / 2));
        while (chosen.size() < Math.min(MOST_POINTS, heard.size())) {
            chosen.add(heard.get(random.nextInt(heard.size())));
        }
        List<Point> points = chosen.stream().map(priors::point).toList();
        similarity.beginFit();
        // The weights start from the last fit, and the more results there are the less they move.
        for (int steps = heard.size() < 100 ? 8 : heard.size() < MOST_POINTS ? 4 : 2; ; steps--) {
            process = new GaussianProcess(similarity);
            points.forEach(process::add);
            if (steps == 0) {
                break;
            }
            similarity.climb(points, process.pull(process.new Observed(values())));
        }
        awaited.stream()
                .skip(Math.max(0, awaited.size() - MOST_AWAITED))
                .map(priors::point)
                .forEach(process::add);
    }

    /**
     * Squared speeds, standardised, minus the priors. Squaring makes the model focus on the fast variants. A failure
     * counts as the lower quartile, since the best variants often lie next to ones that exceed a resource limit.
     */
    private double[] values() {
        double[] values = speeds();
        double[] passed =
                Arrays.stream(values).filter(speed -> speed > 0).sorted().toArray();
        double top = passed.length == 0 ? 1 : passed[passed.length - 1];
        double failed = passed.length == 0 ? 1 : passed.length < 4 ? 0 : passed[(passed.length - 1) / 4];
        SummaryStatistics seen = new SummaryStatistics();
        for (int i = 0; i < values.length; i++) {
            double share = (values[i] == 0 ? failed : values[i]) / top;
            values[i] = share * share / process.points().get(i).scale();
            if (!Double.isNaN(share)) {
                seen.addValue(values[i]);
            }
        }
        centre = seen.getMean();
        unit = Math.max(Math.sqrt(seen.getPopulationVariance() + 1e-8), priors.warm() ? LEAST_WARM_SPREAD * centre : 0);
        Arrays.setAll(
                values,
                i -> (values[i] - centre) / unit - process.points().get(i).prior());
        return values;
    }

    private double[] speeds() {
        return process.points().stream()
                .mapToDouble(point -> speeds.getOrDefault(point.index(), Double.NaN))
                .toArray();
    }
}
