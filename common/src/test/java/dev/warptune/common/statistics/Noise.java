package dev.warptune.common.statistics;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** Made-up devices. All shares are of the kernel's time, and all timers tick every 32 ns. */
enum Noise {
    QUIET(40, 0.002, 0, 0),
    OUTLIERS(40, 0.004, 0.1, 0),
    DRIFT(40, 0.003, 0, 0.03),
    DRIFT_AND_OUTLIERS(40, 0.005, 0.05, 0.02),
    /** Jitter with a long tail to the right. */
    SKEWED(40, 0.004, 0.02, 0.005),
    /** The tick is five times the jitter. */
    COARSE_TIMER(2, 0.003, 0.02, 0),
    SHORT_AND_NOISY(2, 0.02, 0.05, 0.01),
    /** A busy CPU. */
    LOUD(1000, 0.05, 0.1, 0.05);

    private static final double TICK_US = 0.032;
    private static final double FLUSH_US = 110;

    final double timeUs;
    private final double jitter;
    private final double outliers;
    private final double drift;

    Noise(double timeUs, double jitter, double outliers, double drift) {
        this.timeUs = timeUs;
        this.jitter = jitter;
        this.outliers = outliers;
        this.drift = drift;
    }

    double sample(double trueUs, Random random) {
        double shake = this == SKEWED ? random.nextExponential() - 1 : random.nextGaussian();
        double outlier = random.nextDouble() < outliers ? 10 * jitter + 0.3 * random.nextExponential() : 0;
        return TICK_US * Math.floor(trueUs * (1 + jitter * shake + outlier) / TICK_US + random.nextDouble());
    }

    /** Rounds in shuffled order, while the device's speed swings by the drift with a period of 50 to 500 rounds. */
    Run run(List<Double> factors, Random random, BiPredicate<List<List<Double>>, Duration> done) {
        List<List<Double>> samples = new ArrayList<>();
        factors.forEach(factor -> samples.add(new ArrayList<>()));
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, factors.size()).boxed().toList());
        double phase = random.nextDouble(2 * Math.PI);
        double pace = 2 * Math.PI / random.nextDouble(50, 500) / factors.size();
        double levels = 0;
        int taken = 0;
        while (!done.test(samples, Duration.ofNanos((long) (taken * (timeUs + FLUSH_US) * 1000)))) {
            Collections.shuffle(order, random);
            for (int contender : order) {
                double level = 1 + drift * Math.sin(phase + pace * taken++);
                levels += level;
                samples.get(contender).add(sample(timeUs * factors.get(contender) * level, random));
            }
        }
        return new Run(samples, timeUs * levels / taken);
    }

    /** @param rounds 0 leaves their number to the stopping rule */
    Run run(List<Double> factors, Random random, int rounds) {
        return run(
                factors,
                random,
                rounds == 0
                        ? StoppingRule::finalRoundDone
                        : (samples, spent) -> samples.get(0).size() == rounds);
    }

    /** @param trueUs the time of a contender of factor 1, free of noise, averaged over the run */
    record Run(List<List<Double>> samples, double trueUs) {}
}
