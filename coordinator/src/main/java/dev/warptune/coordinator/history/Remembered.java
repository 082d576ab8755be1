package dev.warptune.coordinator.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.workload.Limits;
import org.jspecify.annotations.Nullable;

/**
 * An outcome under the hash of all that can change it, for any later campaign to reuse.
 *
 * @param limits the deadlines that it missed; null unless it timed out
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Remembered(
        Outcome outcome, String card, @Nullable Limits limits) {
    public static Remembered of(Outcome outcome, String card, Limits limits) {
        return new Remembered(outcome, card, outcome.status() == Status.TIMED_OUT ? limits : null);
    }

    public boolean holdsUnder(Limits deadlines) {
        return limits == null || limits.equals(deadlines);
    }
}
