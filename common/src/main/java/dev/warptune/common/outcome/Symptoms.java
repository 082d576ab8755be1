package dev.warptune.common.outcome;

import java.util.List;
import java.util.Objects;

/**
 * What a worker noticed of a variant that passed. It is stored with the outcome, so a reused result warns as a new one does.
 *
 * @param promotesFloats whether its code widens floats to double and computes with them
 * @param zeroOutputs the outputs whose right answer is all zeros
 */
public record Symptoms(boolean promotesFloats, List<String> zeroOutputs) {
    public static final Symptoms NONE = new Symptoms(false, List.of());

    public Symptoms {
        zeroOutputs = List.copyOf(Objects.requireNonNullElse(zeroOutputs, List.of()));
    }
}
