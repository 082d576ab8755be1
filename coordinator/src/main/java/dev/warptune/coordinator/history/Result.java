package dev.warptune.coordinator.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.config.Config;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.statistics.Estimate;
import org.jspecify.annotations.Nullable;

/**
 * What became of one variant of a target.
 *
 * @param card where it was measured; empty when no device was needed to fail it
 * @param reused whether an earlier run measured it
 * @param finalUs its time in the final round, if it got there
 * @param work only of an imported result, which has no campaign file to tell it
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Result(
        long index,
        Config config,
        Outcome outcome,
        String card,
        boolean reused,
        @Nullable Double finalUs,
        @Nullable Work work) {

    public Result(long index, Config config, Outcome outcome, String card, boolean reused, @Nullable Double finalUs) {
        this(index, config, outcome, card, reused, finalUs, null);
    }

    public Result asReused() {
        return new Result(index, config, outcome, card, true, finalUs);
    }

    public Result confirmedAt(double timeUs) {
        return new Result(index, config, outcome, card, reused, timeUs);
    }

    /** Null unless it passed. */
    public @Nullable Double timeUs() {
        if (finalUs == null && outcome instanceof Outcome.Passed passed) {
            return Estimate.location(passed.samplesUs());
        }
        return finalUs;
    }
}
