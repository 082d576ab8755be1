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
     * How far a GPU kernel's time can lie from that in another process, however many samples each takes: launching
     * costs a little more or less in each, and each has its arrays elsewhere.
     */
    private static final double GPU_PROCESS_US = 0.25;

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
     * With an interval no narrower than a GPU's times differ between processes. Doing this again changes nothing.
     *
     * @param timeUs of the run whose cost this is
     */
    public Estimate acrossGpuProcesses(double timeUs) {
        Estimate least = around(value, value * GPU_PROCESS_US / timeUs);
        return new Estimate(value, Math.min(low, least.low), Math.max(high, least.high));
    }

    static Estimate around(double value, double halfWidth) {
        // Only a few wild samples give a width near the value itself, and a cost is never zero or less.
        return new Estimate(value, Math.max(value - halfWidth, value / 100), value + halfWidth);
    }
}
