package dev.warptune.coordinator.query.best;

import dev.warptune.common.config.Config;
import dev.warptune.coordinator.query.Selection;
import dev.warptune.coordinator.query.Within;
import dev.warptune.coordinator.query.compare.SetCover;
import dev.warptune.coordinator.query.compare.SlowdownMatrix;
import dev.warptune.coordinator.query.results.CurrentResults;
import dev.warptune.coordinator.query.results.QueryCache;
import dev.warptune.coordinator.query.results.Runs;
import dev.warptune.coordinator.store.Store;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The fewest configs that keep every size of one architecture within a percentage of its best. Queries write nothing,
 * so the earlier choice is found by making the choice again after each earlier run.
 */
final class SharedConfigs {
    /**
     * At least this many runs are gone through, and fewer than twice as many. The first of them moves in whole
     * multiples, since each move may change the choice.
     */
    private static final int RUNS_RECALLED = 16;

    private final Store store;
    private final QueryCache cache;
    private final double percent;
    private final Map<Long, Config> configs = new HashMap<>();
    private Map<Config, Long> chosen = Map.of();
    private boolean fewest = true;

    /**
     * @param devices selects the devices, among those of the architecture and origin of {@code like}. Its sizes are
     *     ignored, so that a size gets the same config whichever are asked for.
     */
    SharedConfigs(Store store, QueryCache cache, Runs runs, Selection devices, CurrentResults like, double percent) {
        this.store = store;
        this.cache = cache;
        this.percent = percent;
        int count = runs.all().size();
        for (int end = Math.max(0, count / RUNS_RECALLED - 1) * RUNS_RECALLED + 1; end <= count; end++) {
            Runs then = new Runs(runs.name(), runs.all().subList(0, end));
            List<CurrentResults> ofOrigin = then.current().stream()
                    .filter(current -> current.precedence() == like.precedence())
                    .toList();
            choose(
                    then,
                    devices.devicesAmong(ofOrigin).stream()
                            .filter(current -> current.arch().equals(like.arch())
                                    && current.answer(store).isPresent())
                            .toList(),
                    new KnownWrong(store, ofOrigin),
                    end == count);
        }
    }

    /** Empty if no config has passed on all the devices at that size. */
    Optional<Config> at(Config size) {
        return Optional.ofNullable(chosen.get(size)).map(configs::get);
    }

    Within within() {
        return new Within(percent, Set.copyOf(chosen.values()).size(), fewest);
    }

    private void choose(Runs runs, List<CurrentResults> results, KnownWrong wrong, boolean last) {
        Set<Long> inUse = Set.copyOf(chosen.values());
        Map<Config, Map<Long, Double>> costs = new LinkedHashMap<>();
        results.stream()
                .collect(Collectors.groupingBy(CurrentResults::size, LinkedHashMap::new, Collectors.toList()))
                .forEach((size, devices) -> {
                    SlowdownMatrix matrix = SlowdownMatrix.of(store, cache, runs, devices);
                    // A run that was stopped before its final round made no choice that is worth keeping.
                    if (last
                            || matrix.devices().stream()
                                    .allMatch(device -> device.current().imported()
                                            || device.answer().verdict().confirmed())) {
                        matrix.portable(key -> true)
                                .map(own -> new SizeOptions(
                                        matrix,
                                        own.key(),
                                        percent,
                                        wrong,
                                        key -> configs.computeIfAbsent(key, matrix::config)))
                                .ifPresent(options -> costs.put(size, options.costs(chosen.get(size), inUse)));
                    }
                });
        // A size that an earlier run left out keeps its choice for when a later one has it again.
        chosen = new HashMap<>(last ? Map.of() : chosen);
        fewest = true;
        independentGroups(costs).forEach(sizes -> cover(sizes, costs));
    }

    /** Sizes that have no config in common, as when a parameter repeats a size, are far quicker to cover apart. */
    private static List<List<Config>> independentGroups(Map<Config, Map<Long, Double>> costs) {
        record Group(List<Config> sizes, Set<Long> keys) {}
        List<Group> groups = new ArrayList<>();
        costs.forEach((size, options) -> {
            Group joined = new Group(new ArrayList<>(List.of(size)), new HashSet<>(options.keySet()));
            Map<Boolean, List<Group>> apart = groups.stream()
                    .collect(Collectors.partitioningBy(group -> Collections.disjoint(group.keys(), options.keySet())));
            for (Group other : apart.getOrDefault(false, List.of())) {
                joined.sizes().addAll(other.sizes());
                joined.keys().addAll(other.keys());
            }
            groups.clear();
            groups.addAll(apart.getOrDefault(true, List.of()));
            groups.add(joined);
        });
        return groups.stream().map(Group::sizes).toList();
    }

    private void cover(List<Config> group, Map<Config, Map<Long, Double>> costs) {
        // The search is quickest if it begins with the sizes that have the fewest options.
        List<Config> sizes = group.stream()
                .sorted(Comparator.comparingInt((Config size) ->
                                costs.getOrDefault(size, Map.of()).size())
                        .thenComparing(Config::toString))
                .toList();
        List<Map<Long, Double>> options = sizes.stream().map(costs::get).toList();
        Map<Long, double[]> rows = new LinkedHashMap<>();
        options.stream()
                .flatMap(ofSize -> ofSize.keySet().stream())
                .distinct()
                .sorted(Comparator.comparing(
                        key -> Objects.requireNonNull(configs.get(key)).toString()))
                .forEach(key -> rows.put(
                        key,
                        options.stream()
                                .mapToDouble(ofSize -> ofSize.getOrDefault(key, Double.POSITIVE_INFINITY))
                                .toArray()));
        SetCover cover = new SetCover(rows, Double.MAX_VALUE);
        List<Long> keys = cover.leastTotal();
        fewest &= cover.exact();
        for (int place = 0; place < sizes.size(); place++) {
            Map<Long, Double> ofSize = options.get(place);
            chosen.put(
                    sizes.get(place),
                    Collections.min(
                            keys,
                            Comparator.comparingDouble(key -> ofSize.getOrDefault(key, Double.POSITIVE_INFINITY))));
        }
    }
}
