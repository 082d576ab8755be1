package dev.warptune.common.statistics;

import java.util.Arrays;
import java.util.List;

/**
 * Positive samples in the order taken, and a fence above which a sample counts as disturbed. There is no lower fence,
 * because a disturbance only ever adds time.
 */
final class Series {
    private static final double DEVIATIONS_PER_MAD = 1.4826;

    /** The largest timer tick assumed, as a share of the median: 32 ns on a kernel of 1 us. */
    private static final double COARSEST_TICK = 0.032;

    /** The smallest timer tick assumed, as a share of the median: smaller gaps are floating-point rounding. */
    private static final double FINEST_TICK = 1e-6;

    /** The bias, in standard deviations, from the fence cutting off good samples. More samples do not reduce it. */
    private static final double FENCE_BIAS = 0.1;

    private final double[] samples;
    private final double tick;
    private final double fence;
    private final int kept;
    private final double mean;

    Series(double[] samples) {
        int count = samples.length;
        double[] sorted = samples.clone();
        Arrays.sort(sorted);
        if (count == 0 || sorted[0] <= 0 || !Double.isFinite(sorted[count - 1])) {
            throw new IllegalArgumentException("expected positive samples, not " + Arrays.toString(samples));
        }
        double median = sorted[(count - 1) / 2];
        this.samples = samples;
        tick = tick(sorted, median);
        // Few samples say little about their spread, so their fence stands further out.
        double reach = Math.max((3.5 + 12.0 / count) * spread(sorted, median), 0.1 * median / count);
        fence = median + Math.max(reach, 1.5 * tick);
        int below = 0;
        double excess = 0;
        while (below < count && sorted[below] <= fence) {
            excess += sorted[below++] - median;
        }
        kept = below;
        mean = median + excess / below;
    }

    static Series of(List<Double> samples) {
        return new Series(unboxed(samples));
    }

    static double[] unboxed(List<Double> samples) {
        double[] values = new double[samples.size()];
        int next = 0;
        for (double sample : samples) {
            values[next++] = sample;
        }
        return values;
    }

    /** Of an even number of values, the lower of the middle two. Sorts its argument. */
    static double median(double[] values) {
        Arrays.sort(values);
        return values[(values.length - 1) / 2];
    }

    private static double spread(double[] sorted, double median) {
        double[] distances = new double[sorted.length];
        for (int i = 0; i < sorted.length; i++) {
            distances[i] = Math.abs(sorted[i] - median);
        }
        return DEVIATIONS_PER_MAD * median(distances);
    }

    private static double tick(double[] sorted, double median) {
        double smallest = COARSEST_TICK * median;
        for (int i = 1; i < sorted.length; i++) {
            double gap = sorted[i] - sorted[i - 1];
            if (gap > FINEST_TICK * median) {
                smallest = Math.min(smallest, gap);
            }
        }
        return smallest;
    }

    int size() {
        return samples.length;
    }

    double get(int index) {
        return samples[index];
    }

    boolean disturbed(int index) {
        return samples[index] > fence;
    }

    /** The mean of the undisturbed samples. Unlike a median, it can resolve less than a tick of the timer. */
    double mean() {
        return mean;
    }

    /** The standard error of the mean, taking the undisturbed samples as independent; 0 for a single one. */
    double standardError() {
        return kept < 2 ? 0 : Math.sqrt(squares(false) / (kept - 1) / kept);
    }

    /** Half the width of a 95% interval around the mean: the most that noise, drift or the timer's tick calls for. */
    double halfWidth() {
        int count = samples.length;
        if (count == 1) {
            return 0;
        }
        double deviation = Math.sqrt(squares(true) / (count - 1));
        double noise = Student.for95(Math.max(1, kept - 1)) * deviation / Math.sqrt(kept);
        // Jitter has a tail to the right, which a few samples often miss.
        noise *= 1 + Math.min(0.5, 3.0 / count);
        // Even when all readings agree, a share of about 1.5 / count of them could have fallen on the next tick.
        return Math.max(Math.max(noise, drift()), 1.5 * tick / count) + FENCE_BIAS * deviation;
    }

    /** Sums the squared deviations. {@code clamp} puts disturbed samples on the fence, in case the fence is wrong. */
    private double squares(boolean clamp) {
        double sum = 0;
        for (double sample : samples) {
            if (clamp || sample <= fence) {
                double distance = Math.min(sample, fence) - mean;
                sum += distance * distance;
            }
        }
        return sum;
    }

    /** A half-width from the means of the four quarters, which under drift differ however long the series is. */
    private double drift() {
        int quarters = 4;
        if (kept < 2 * quarters) {
            return 0;
        }
        double[] sums = new double[quarters];
        int[] counts = new int[quarters];
        int seen = 0;
        for (double sample : samples) {
            if (sample <= fence) {
                int quarter = seen++ * quarters / kept;
                sums[quarter] += sample - mean;
                counts[quarter]++;
            }
        }
        double squares = 0;
        for (int quarter = 0; quarter < quarters; quarter++) {
            double distance = sums[quarter] / counts[quarter];
            squares += distance * distance;
        }
        return Student.for95(quarters - 1) * Math.sqrt(squares / (quarters - 1) / quarters);
    }
}
