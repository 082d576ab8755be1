package dev.warptune.coordinator.query.best;

import dev.warptune.common.config.Config;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.outcome.Status;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.query.results.CurrentResults;
import dev.warptune.coordinator.store.Costs;
import dev.warptune.coordinator.store.Store;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where a campaign's configs are known to be wrong: at a size that was tuned, or one that a finalist was checked at. */
public final class KnownWrong {
    private static final Set<Status> WRONG = Set.of(Status.WRONG_RESULT, Status.CRASHED);

    private final Store store;
    private final List<CurrentResults.Entry> runs;
    private final Map<Long, Set<Config>> byChecks = new HashMap<>();
    private final Map<Long, Set<Config>> known = new HashMap<>();

    /** @param allCurrent the current results of one source and one origin */
    public KnownWrong(Store store, List<CurrentResults> allCurrent) {
        this.store = store;
        runs = allCurrent.stream()
                .flatMap(current -> current.entries().stream())
                .toList();
        runs.stream()
                .flatMap(run -> Stream.ofNullable(run.target().verdict()))
                .flatMap(verdict -> verdict.wrongElsewhere().stream())
                .forEach(wrong -> byChecks.computeIfAbsent(Costs.key(wrong.config()), absent -> new LinkedHashSet<>())
                        .add(wrong.size()));
    }

    /** A size, other than this one, at which the config is wrong. */
    Optional<Config> elsewhere(Config config, Config size) {
        return elsewhere(Costs.key(config), size);
    }

    Optional<Config> elsewhere(long key, Config size) {
        return known.computeIfAbsent(key, this::sizes).stream()
                .filter(other -> !other.equals(size))
                .findFirst();
    }

    private Set<Config> sizes(long key) {
        Set<Config> sizes = new LinkedHashSet<>(byChecks.getOrDefault(key, Set.of()));
        // A later run may have passed what an earlier one, with other tolerances, rejected.
        Set<Map.Entry<DeviceKind, Config>> answered = new HashSet<>();
        Set<Config> withFailures = runs.stream()
                .map(CurrentResults.Entry::target)
                .filter(target ->
                        target.progress().failures().stream().anyMatch(first -> WRONG.contains(first.status())))
                .map(TargetRecord::size)
                .collect(Collectors.toSet());
        for (CurrentResults.Entry run : runs) {
            TargetRecord target = run.target();
            if (!withFailures.contains(target.size())) {
                continue;
            }
            Costs costs = run.times(store);
            int row = costs.find(key);
            if (row >= 0
                    && answered.add(Map.entry(target.kind(), target.size()))
                    && costs.stage(row) == Costs.Stage.FAILED
                    && store.result(run.id(), costs.index(row))
                            .filter(result -> WRONG.contains(result.outcome().status()))
                            .isPresent()) {
                sizes.add(target.size());
            }
        }
        return sizes;
    }
}
