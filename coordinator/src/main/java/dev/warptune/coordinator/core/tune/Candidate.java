package dev.warptune.coordinator.core.tune;

import dev.warptune.common.content.Hash;
import dev.warptune.common.message.Job;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.workload.Variant;
import dev.warptune.coordinator.history.Result;

/** A variant that is ready to be measured, with the key under which its outcome is remembered. */
public record Candidate(long index, Variant variant, Hash key) {
    Result result(Outcome outcome, String card, boolean reused) {
        return new Result(index, variant.config(), outcome, card, reused, null);
    }

    Job.Entry entry() {
        return new Job.Entry(index, variant);
    }
}
