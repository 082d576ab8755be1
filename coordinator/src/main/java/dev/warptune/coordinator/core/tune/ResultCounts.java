package dev.warptune.coordinator.core.tune;

import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.TargetRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A target's result totals and warnings. */
final class ResultCounts {
    private static final int MOST_WARNINGS = 20;

    private final Map<Status, Long> counts = new EnumMap<>(Status.class);
    private final Map<Status, Result> firstFailures = new EnumMap<>(Status.class);
    private final Set<String> warnings;
    private long reused;

    ResultCounts(List<String> warnings) {
        this.warnings = new LinkedHashSet<>(warnings);
        Arrays.stream(Status.values()).forEach(status -> counts.put(status, 0L));
    }

    void add(Result result) {
        Status status = result.outcome().status();
        counts.merge(status, 1L, Long::sum);
        reused += result.reused() ? 1 : 0;
        if (status != Status.PASSED) {
            firstFailures.merge(status, result, (first, next) -> first.index() <= next.index() ? first : next);
        }
    }

    /** Takes back a pass that the final round overturned. */
    void retract(Result passed) {
        counts.merge(Status.PASSED, -1L, Long::sum);
        reused -= passed.reused() ? 1 : 0;
    }

    void warn(String warning) {
        if (warnings.size() < MOST_WARNINGS) {
            warnings.add(warning);
        }
    }

    void withdraw(List<String> outdated) {
        outdated.forEach(warnings::remove);
    }

    List<String> warnings() {
        return List.copyOf(warnings);
    }

    TargetRecord.Progress progress(@Nullable Long planned) {
        List<TargetRecord.Failure> failures = new ArrayList<>();
        for (Result result : firstFailures.values()) {
            if (result.outcome() instanceof Outcome.Failed failed) {
                failures.add(new TargetRecord.Failure(failed.status(), result.config(), failed.message()));
            }
        }
        return new TargetRecord.Progress(planned, new EnumMap<>(counts), reused, failures);
    }
}
