package dev.warptune.common.statistics;

import java.util.List;

/**
 * The cost of an undisturbed run, with a 95% interval, in the unit of the samples.
 *
 * <p>The value is the mean of the samples that are not far above their median. The interval is Student's, widened when the samples are few, when
 * they drift, and when the timer is coarser than their noise.
 */
public record Estimate(double value, double low, double high) {
    /**
     * How much a GPU kernel's time can differ between processes, however many samples each takes: the launch overhead
     * and the addresses of the arrays differ.
     */
    static final double GPU_PROCESS_US = 0.25;

    /** @param samples one or more, all positive, in the order taken; a single one gives an interval of no width */
    public static Estimate of(List<Double> samples) {
        Series series = Series.of(samples);
        return around(series.mean(), series.halfWidth());
    }

    /** The value of {@link #of} without the work of the interval. */
    public static double location(List<Double> samples) {
        return Series.of(samples).mean();
    }

    /**
     * Widens the interval to cover how GPU times differ between processes. Doing this twice changes nothing.
     *
     * @param timeUs the time of the launch whose cost this is
     */
    public Estimate acrossGpuProcesses(double timeUs) {
        Estimate least = around(value, value * GPU_PROCESS_US / timeUs);
        return new Estimate(value, Math.min(low, least.low), Math.max(high, least.high));
    }

    static Estimate around(double value, double halfWidth) {
        // A few wild samples can make the width reach the value itself, but a cost must stay positive.
        return new Estimate(value, Math.max(value - halfWidth, value / 100), value + halfWidth);
    }
}
