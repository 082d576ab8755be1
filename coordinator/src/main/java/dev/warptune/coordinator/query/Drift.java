package dev.warptune.coordinator.query;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.warptune.common.config.Config;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.history.Pick;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Two runs of a campaign, on each device and size that either has.
 *
 * @param regressed whether any change is {@code slower} or {@code broken}
 */
public record Drift(double tolerancePercent, boolean regressed, List<Change> changes, List<String> warnings) {
    /** Allows for another card or a hotter day, since an interval covers only the noise of one run. */
    public static final double TOLERANCE_PERCENT = 2;

    public static void requireTolerance(double tolerancePercent) {
        if (!(tolerancePercent >= 0 && Double.isFinite(tolerancePercent))) {
            throw Problem.badInput("the tolerance is a percentage of 0 or more, not " + tolerancePercent);
        }
    }

    public enum Finding {
        /** The whole interval of the ratio is beyond the tolerance. */
        SLOWER,
        FASTER,
        SAME,
        /** Nothing passes any more, or the earlier winner now fails. */
        BROKEN,
        /** Only the later run has a winner. */
        ADDED,
        /** The later run did not measure it. */
        ABSENT;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param campaign the id of the run */
    public record Winner(String campaign, String driver, String compiler, Pick best) {}

    /**
     * @param ratio of the later best's cost to the earlier one's
     * @param ratioInterval from the far ends of their 95% intervals; empty without a ratio
     * @param earlierWinner the earlier winner's result in the later run: what its users get now
     */
    public record Change(
            String device,
            String arch,
            Config size,
            Finding finding,
            @Nullable Winner before,
            @Nullable Winner after,
            @Nullable Double ratio,
            List<Double> ratioInterval,
            @Nullable Cell earlierWinner) {}
}
