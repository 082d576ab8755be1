package dev.warptune.worker.pipeline;

import dev.warptune.common.config.Config;
import dev.warptune.common.outcome.FinalistCheck;
import dev.warptune.common.outcome.Findings;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One variant's {@link Findings} while its checks go on. */
public final class FindingsDraft {
    private final Set<FinalistCheck> passed = EnumSet.noneOf(FinalistCheck.class);
    private final Map<FinalistCheck, String> unmade = new EnumMap<>(FinalistCheck.class);
    private final List<String> needsContents = new ArrayList<>();
    private Outcome.@Nullable Failed rejection;
    private Findings.@Nullable WrongAt wrongAt;

    /** A check that has several parts counts as passed only if no other part failed or could not be made. */
    public void pass(FinalistCheck check) {
        passed.add(check);
    }

    boolean passed(FinalistCheck check) {
        return passed.contains(check);
    }

    /** Only the first reason is kept. */
    public void cannotMake(FinalistCheck check, String why) {
        unmade.putIfAbsent(check, why);
    }

    /** Only the first rejection is kept. */
    public void reject(FinalistCheck check, String why) {
        reject(check.rejection(why));
    }

    void reject(Outcome.Failed failure) {
        rejection = Objects.requireNonNullElse(rejection, failure);
    }

    boolean rejected() {
        return rejection != null;
    }

    void wrongAt(Config size, Outcome.Failed failure) {
        boolean fatal = failure.status() == Status.CRASHED || failure.status() == Status.TIMED_OUT;
        wrongAt = Objects.requireNonNullElse(wrongAt, new Findings.WrongAt(size, failure.message(), fatal));
    }

    boolean wrongSomewhere() {
        return wrongAt != null;
    }

    void needsContentsOf(String output) {
        needsContents.add(output);
    }

    Findings findings() {
        Set<FinalistCheck> failed = EnumSet.noneOf(FinalistCheck.class);
        if (wrongAt != null) {
            failed.add(FinalistCheck.OTHER_SIZES);
        }
        if (!needsContents.isEmpty()) {
            failed.add(FinalistCheck.INITIAL_CONTENTS);
        }
        Map<FinalistCheck, String> open = new EnumMap<>(unmade);
        open.keySet().removeAll(failed);
        return new Findings(
                passed.stream()
                        .filter(check -> !failed.contains(check) && !open.containsKey(check))
                        .toList(),
                open,
                rejection,
                wrongAt,
                needsContents);
    }
}
