package dev.warptune.common.message;

import dev.warptune.common.outcome.Outcome;
import java.util.Objects;

/** The outcome of the job entry with this index. */
public record Measurement(long index, Outcome outcome) {
    public Measurement {
        Objects.requireNonNull(outcome, "outcome");
    }
}
