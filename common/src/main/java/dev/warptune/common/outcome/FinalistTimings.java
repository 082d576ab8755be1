package dev.warptune.common.outcome;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.Internal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a final round measures of a finalist besides its time. Each figure is from a few samples.
 *
 * @param steps empty unless several steps ran
 * @param otherCacheUs its time with a warm cache where the campaign's is cold, or the reverse
 * @param referenceUs the time of a reference that is a host function, such as a library's
 */
@Internal
public record FinalistTimings(
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<StepTime> steps,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double otherCacheUs,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double referenceUs) {
    public static final FinalistTimings NONE = new FinalistTimings(List.of(), null, null);

    public FinalistTimings {
        steps = List.copyOf(Objects.requireNonNullElse(steps, List.of()));
    }

    /**
     * @param step its place in the campaign's list, from 0
     * @param share of the whole run's time: how much longer the run is once this step is added to those before it
     */
    public record StepTime(
            int step,
            String function,
            int launches,
            double share,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Resources resources) {}
}
