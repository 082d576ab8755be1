package dev.warptune.common.message;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.outcome.MachineCode;
import dev.warptune.common.outcome.Outcome;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of the job entry with this index.
 *
 * @param code sent only with the first of a job's variants that passes with that machine code
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Measurement(
        long index, Outcome outcome, @Nullable MachineCode code) {
    public Measurement {
        Objects.requireNonNull(outcome, "outcome");
    }

    public Measurement(long index, Outcome outcome) {
        this(index, outcome, null);
    }
}
