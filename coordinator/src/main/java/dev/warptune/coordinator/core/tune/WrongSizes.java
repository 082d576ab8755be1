package dev.warptune.coordinator.core.tune;

import dev.warptune.common.config.Config;
import dev.warptune.common.outcome.Findings;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The sizes at which a run found each config wrong, so that no target of the run offers it for untuned sizes. */
public final class WrongSizes {
    /** With two sizes kept, at least one differs from any size that is asked about. */
    private static final int KEPT_FOR_A_CONFIG = 2;

    /** Bounds memory. Queries read the store, which has the rest, so past this limit only a stand-in may be missed. */
    private static final int MOST_CONFIGS = 100_000;

    private final boolean shared;
    private final Map<Config, List<Findings.WrongAt>> byConfig = new HashMap<>();

    /** @param shared false for a run of one size, where nothing needs to be kept */
    public WrongSizes(boolean shared) {
        this.shared = shared;
    }

    void note(Config config, Config size, Outcome outcome) {
        if (outcome instanceof Outcome.Failed failed
                && (failed.status() == Status.WRONG_RESULT || failed.status() == Status.CRASHED)) {
            note(
                    config,
                    new Findings.WrongAt(
                            size, failed.message().lines().findFirst().orElse("")));
        }
    }

    void note(Config config, Findings.WrongAt wrong) {
        if (shared && byConfig.size() < MOST_CONFIGS) {
            List<Findings.WrongAt> known = byConfig.computeIfAbsent(config, first -> new ArrayList<>());
            if (known.size() < KEPT_FOR_A_CONFIG
                    && known.stream().noneMatch(each -> each.size().equals(wrong.size()))) {
                known.add(wrong);
            }
        }
    }

    Optional<Findings.WrongAt> elsewhere(Config config, Config size) {
        return byConfig.getOrDefault(config, List.of()).stream()
                .filter(wrong -> !wrong.size().equals(size))
                .findFirst();
    }
}
