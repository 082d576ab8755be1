package dev.warptune.coordinator.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.config.Config;
import dev.warptune.common.outcome.Conditions;
import dev.warptune.common.outcome.Resources;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A variant with its time.
 *
 * @param intervalUs the low and high ends of a 95% interval
 * @param metrics the campaign's, at this time
 */
public record Pick(
        Config config,
        double timeUs,
        List<Double> intervalUs,
        Map<String, Double> metrics,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double energyUj,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Resources resources,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Conditions conditions) {
    public Pick {
        Objects.requireNonNull(config, "config");
        Objects.requireNonNull(metrics, "metrics");
        if (!(timeUs > 0 && Double.isFinite(timeUs))
                || List.copyOf(Objects.requireNonNull(intervalUs, "interval_us"))
                                .size()
                        != 2) {
            throw new IllegalArgumentException(config + ": time_us is positive, and interval_us has two ends");
        }
    }
}
