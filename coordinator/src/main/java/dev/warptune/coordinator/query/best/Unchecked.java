package dev.warptune.coordinator.query.best;

import dev.warptune.coordinator.history.TargetRecord;
import org.jspecify.annotations.Nullable;

/** Why a target's answer has no record of any check. */
public final class Unchecked {
    private Unchecked() {}

    public static String reason(TargetRecord target, @Nullable String importedFrom) {
        if (importedFrom != null) {
            return "the results were imported";
        } else if (target.kind().replayed()) {
            return "the results were replayed from a recording";
        }
        return target.verdict() != null && target.verdict().confirmed()
                ? "it was tuned before warptune made these checks; tuning again reuses the times and makes them"
                : "its run has not reached the checks";
    }
}
