package dev.warptune.coordinator.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.outcome.Findings;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.workload.Limits;
import org.jspecify.annotations.Nullable;

/**
 * An outcome, stored under the hash of everything that can change it, for any later run to reuse.
 *
 * @param limits the deadlines that it missed; null unless it timed out
 * @param tolerances the version of the default tolerances that found it wrong; null for version 1, or if not wrong
 * @param findings only under the key of a variant's checks
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Remembered(
        Outcome outcome,
        String card,
        @Nullable Limits limits,
        @Nullable Integer tolerances,
        @Nullable Findings findings) {
    /** Version 1 had a fixed atol, which rejects sums that are only reordered. */
    private static final int TOLERANCES = 2;

    public Remembered(Outcome outcome, String card, @Nullable Limits limits) {
        this(outcome, card, limits, null, null);
    }

    public static Remembered of(Outcome outcome, String card, Limits limits) {
        return new Remembered(
                outcome,
                card,
                outcome.status() == Status.TIMED_OUT ? limits : null,
                outcome.status() == Status.WRONG_RESULT ? TOLERANCES : null,
                null);
    }

    /** Whether it was found wrong while older default tolerances applied. Ignore if the campaign sets its own. */
    public boolean wrongByOlderTolerances() {
        return outcome.status() == Status.WRONG_RESULT && (tolerances == null || tolerances < TOLERANCES);
    }

    public boolean holdsUnder(Limits deadlines) {
        return limits == null || limits.equals(deadlines);
    }
}
