package dev.warptune.coordinator.query.compare;

import dev.warptune.coordinator.query.Cell;
import dev.warptune.coordinator.query.Comparison;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The smallest set of configs that keeps every device within a limit. Ties go to the lowest worst slowdown. */
final class ConfigCover {
    /** Bounds the search, since set cover is NP-hard. Twenty kinds of device rarely need a thousandth of this. */
    private static final long MOST_STEPS = 2_000_000;

    private final SlowdownMatrix matrix;
    private final int devices;

    /** For each config that is within the limit on some device, its slowdown on every device. */
    private final Map<Long, double[]> candidates = new LinkedHashMap<>();

    private long steps;

    private record Option(long key, BitSet serves) {}

    private ConfigCover(SlowdownMatrix matrix, double limit) {
        this.matrix = matrix;
        devices = matrix.devices().size();
        matrix.devices()
                .forEach(device -> device.within(
                        () -> limit,
                        key -> candidates.computeIfAbsent(
                                key,
                                absent -> matrix.devices().stream()
                                        .mapToDouble(each -> each.of(key))
                                        .toArray())));
    }

    static Comparison.Cover of(SlowdownMatrix matrix, double withinPercent) {
        // 1 + 0.1 and 110 / 100 are the same limit, however they round.
        double limit = (1 + withinPercent / 100) * (1 + 1e-12);
        ConfigCover covering = new ConfigCover(matrix, limit);
        List<Option> options = covering.options(limit);
        List<Long> keys = covering.greedy(options);
        for (Optional<List<Long>> fewer = Optional.of(keys);
                fewer.isPresent();
                fewer = covering.search(options, new BitSet(), keys.size() - 1)) {
            keys = fewer.get();
        }
        boolean fewest = covering.steps <= MOST_STEPS;
        return new Comparison.Cover(withinPercent, fewest, covering.assigned(covering.tightened(keys, limit)));
    }

    /** Bisects for the lowest limit that the same number of configs can meet. */
    private List<Long> tightened(List<Long> keys, double limit) {
        double[] limits = candidates.values().stream()
                .flatMapToDouble(Arrays::stream)
                .filter(slowdown -> slowdown <= limit)
                .sorted()
                .toArray();
        List<Long> tightest = keys;
        int low = 0;
        int high = limits.length - 1;
        while (low < high) {
            int middle = (low + high) / 2;
            Optional<List<Long>> found = search(options(limits[middle]), new BitSet(), keys.size());
            if (found.isPresent()) {
                tightest = found.get();
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return tightest;
    }

    /** One config for each distinct set of devices served, the largest sets first. */
    private List<Option> options(double limit) {
        Map<BitSet, Long> first = new LinkedHashMap<>();
        candidates.forEach((key, slowdowns) -> {
            BitSet serves = new BitSet();
            for (int device = 0; device < devices; device++) {
                serves.set(device, slowdowns[device] <= limit);
            }
            first.putIfAbsent(serves, key);
        });
        List<Option> options = new ArrayList<>();
        first.keySet().stream()
                .sorted(Comparator.comparingInt(BitSet::cardinality).reversed())
                .forEach(serves -> {
                    if (options.stream()
                            .noneMatch(wider -> union(wider.serves, serves).equals(wider.serves))) {
                        options.add(new Option(Objects.requireNonNull(first.get(serves)), serves));
                    }
                });
        return options;
    }

    private List<Long> greedy(List<Option> options) {
        List<Long> keys = new ArrayList<>();
        BitSet served = new BitSet();
        while (served.cardinality() < devices) {
            Option widest = Collections.max(
                    options,
                    Comparator.comparingInt(
                            option -> union(served, option.serves).cardinality()));
            keys.add(widest.key);
            served.or(widest.serves);
        }
        return keys;
    }

    private Optional<List<Long>> search(List<Option> options, BitSet served, int most) {
        int next = served.nextClearBit(0);
        if (next == devices) {
            return Optional.of(new ArrayList<>());
        } else if (most * options.get(0).serves.cardinality() < devices - served.cardinality()) {
            return Optional.empty();
        }
        for (Option option : options) {
            if (option.serves.get(next) && ++steps <= MOST_STEPS) {
                Optional<List<Long>> rest = search(options, union(served, option.serves), most - 1);
                if (rest.isPresent()) {
                    rest.get().add(0, option.key);
                    return rest;
                }
            }
        }
        return Optional.empty();
    }

    /** Assigns each device the config that is best for it. */
    private List<Comparison.Shared> assigned(List<Long> keys) {
        Map<Long, List<Cell>> served = new LinkedHashMap<>();
        for (Slowdowns device : matrix.devices()) {
            long key = Collections.min(keys, Comparator.comparingDouble(device::of));
            served.computeIfAbsent(key, first -> new ArrayList<>()).add(device.cell(key));
        }
        return served.entrySet().stream()
                .map(each -> new Comparison.Shared(
                        matrix.config(each.getKey()),
                        each.getValue().stream()
                                .mapToDouble(cell -> Objects.requireNonNull(cell.slowdown()))
                                .max()
                                .orElseThrow(),
                        each.getValue()))
                .toList();
    }

    private static BitSet union(BitSet one, BitSet other) {
        BitSet both = (BitSet) one.clone();
        both.or(other);
        return both;
    }
}
