package dev.warptune.coordinator.query.best;

import dev.warptune.common.campaign.Instance;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.Verdict;
import dev.warptune.coordinator.query.Alternative;
import dev.warptune.coordinator.query.Cell;
import dev.warptune.coordinator.query.compare.SlowdownMatrix;
import dev.warptune.coordinator.query.compare.Slowdowns;
import dev.warptune.coordinator.query.results.CurrentResults;
import dev.warptune.coordinator.query.results.QueryCache;
import dev.warptune.coordinator.store.Costs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Which of the configs tuned at one size may be given for a size at which they were not measured, and in which order. */
final class Eligibility {
    private final List<CurrentResults> allCurrent;
    private final KnownWrong wrong;
    private final Optional<Instance> instance;
    private final Supplier<SlowdownMatrix> matrix;
    private final Optional<Config> shared;
    private final Map<Long, Config> configs = new HashMap<>();

    /**
     * @param allCurrent the current results of one size
     * @param shared the config that the size shares with others, which comes before all the rest
     */
    Eligibility(
            List<CurrentResults> allCurrent,
            KnownWrong wrong,
            QueryCache cache,
            Supplier<SlowdownMatrix> matrix,
            Optional<Config> shared) {
        this.shared = shared;
        this.allCurrent = allCurrent;
        this.wrong = wrong;
        this.matrix = matrix;
        instance = cache.instance(allCurrent.get(0).run(), tuned());
    }

    /** False for an import, and where the campaign's files were not all kept. */
    boolean knowsConstraints() {
        return instance.isPresent();
    }

    /** @param asked values for some of the sizes; the others keep their tuned values */
    Predicate<Config> withinConstraints(Config asked) {
        Map<String, Value> size = new LinkedHashMap<>(tuned().values());
        size.putAll(asked.values());
        return instance.isEmpty()
                ? config -> true
                : instance.get().otherSizes().fitting(new Config(size)).orElse(config -> false);
    }

    Optional<Config> wrongAt(Config config) {
        return wrong.elsewhere(config, tuned());
    }

    /** The key of the best config that fits and is not known to be wrong. On one device, checked configs come first. */
    Optional<Long> best(Predicate<Config> fits) {
        Predicate<Config> eligible = fits.and(config -> wrongAt(config).isEmpty());
        return Stream.concat(shared.stream(), checked())
                .filter(eligible)
                .findFirst()
                .map(Costs::key)
                .or(() ->
                        matrix.get().portable(key -> eligible.test(config(key))).map(SlowdownMatrix.Score::key));
    }

    /**
     * The configs that {@link #best} gives at the awkward sizes near the tuned one, in order of preference. At any
     * size, use the first whose constraints hold.
     */
    List<Alternative> alternatives() {
        Map<Long, Config> found = new LinkedHashMap<>();
        best(config -> true).ifPresent(key -> found.put(key, config(key)));
        for (Config first : List.copyOf(found.values())) {
            instance.map(Instance::otherSizes).stream()
                    .flatMap(others -> others.awkward().stream()
                            .flatMap(awkward -> awkward.sizes().stream())
                            .flatMap(size -> others.fitting(size).stream()))
                    .filter(fits -> !fits.test(first))
                    .flatMap(fits -> best(fits).stream())
                    .forEach(key -> found.put(key, config(key)));
        }
        List<Alternative> ordered = new ArrayList<>();
        while (!found.isEmpty()) {
            long key = found.size() == 1
                    ? found.keySet().iterator().next()
                    : best(found::containsValue).orElseThrow();
            Config config = Objects.requireNonNull(found.remove(key));
            ordered.add(new Alternative(
                    config,
                    matrix.get().cells(key).stream()
                            .map(Cell::timeUs)
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElseThrow(),
                    instance.map(known -> known.otherSizes().conditions(config)).orElse(List.of())));
        }
        return ordered;
    }

    private Stream<Config> checked() {
        Slowdowns device = matrix.get().devices().get(0);
        Verdict verdict = device.answer().verdict();
        return allCurrent.size() > 1 || verdict.best().checked() == null
                ? Stream.empty()
                : verdict.picks().map(Pick::config).filter(config -> Double.isFinite(device.of(Costs.key(config))));
    }

    private Config config(long key) {
        return configs.computeIfAbsent(key, matrix.get()::config);
    }

    private Config tuned() {
        return allCurrent.get(0).size();
    }
}
