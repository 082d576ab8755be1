package dev.warptune.coordinator.history;

import dev.warptune.common.workload.Timing;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a target's results were taken.
 *
 * @param version of warptune's verification and timing; 0 for another tuner's
 * @param timing in words, for whoever opens an export
 * @param cache null when it is not known
 * @param objective "time", "energy" or a metric's name
 */
public record Method(
        int version,
        String timing,
        Timing.@Nullable Cache cache,
        String objective,
        String function,
        List<String> options) {
    public static final String TIME = "time";

    public Method {
        Objects.requireNonNull(timing, "timing");
        Objects.requireNonNull(objective, "objective");
        Objects.requireNonNull(function, "function");
        options = List.copyOf(Objects.requireNonNull(options, "options"));
    }
}
