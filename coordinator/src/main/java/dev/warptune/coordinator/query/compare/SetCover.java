package dev.warptune.coordinator.query.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The fewest configs that serve every place, where a place is a device or a size. */
public final class SetCover {
    /** Bounds the search, since set cover is NP-hard. Twenty kinds of device rarely need a thousandth of this. */
    private static final long MOST_STEPS = 2_000_000;

    /** Comparing all covers of one size costs far more than finding one, and gains less. */
    private static final long MOST_COMPARED_COSTS = 20_000_000;

    /** Totals that are equal on paper can differ by this much as doubles. */
    private static final double ROUNDING = 1e-7;

    private final Map<Long, double[]> costs;
    private final int places;
    private final double limit;
    private final List<Long> fewest;
    private final boolean exact;
    private long steps;

    private record Option(long key, BitSet serves) {}

    /**
     * @param costs each config's cost at every place. Of equal configs, the first is taken.
     * @param limit a config serves the places where it costs at most this, and every place needs such a config
     */
    public SetCover(Map<Long, double[]> costs, double limit) {
        this.costs = costs;
        this.limit = limit;
        places = costs.values().iterator().next().length;
        List<Option> options = widest(limit);
        List<Long> keys = greedy(options);
        for (Optional<List<Long>> fewer = Optional.of(keys); fewer.isPresent(); fewer = any(options, keys.size() - 1)) {
            keys = fewer.get();
        }
        fewest = keys;
        exact = steps <= MOST_STEPS;
    }

    /** False if there were too many ways to try them all, so that fewer configs might do. */
    public boolean exact() {
        return exact;
    }

    /** Of the smallest covers, the one whose worst cost is lowest. It bisects for the lowest limit that they meet. */
    List<Long> leastWorst() {
        double[] limits = costs.values().stream()
                .flatMapToDouble(Arrays::stream)
                .filter(cost -> cost <= limit)
                .sorted()
                .toArray();
        List<Long> tightest = fewest;
        int low = 0;
        int high = limits.length - 1;
        while (low < high) {
            int middle = (low + high) / 2;
            Optional<List<Long>> found = any(widest(limits[middle]), fewest.size());
            if (found.isPresent()) {
                tightest = found.get();
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return tightest;
    }

    /**
     * Of the smallest covers, the one whose costs have the lowest sum. Where there are too many to compare, it is one
     * that no exchange of a single config improves.
     */
    public List<Long> leastTotal() {
        Cheapest cheapest = new Cheapest();
        steps = MOST_STEPS - Math.min(MOST_STEPS, MOST_COMPARED_COSTS / ((long) places * fewest.size()));
        search(options(limit), new ArrayList<>(), new BitSet(), fewest.size(), cover -> {
            cheapest.offer(cover);
            return false;
        });
        for (boolean improved = steps > MOST_STEPS; improved; ) {
            improved = false;
            for (int member = 0; member < cheapest.keys.size(); member++) {
                List<Long> rest = new ArrayList<>(cheapest.keys);
                rest.remove(member);
                double[] ofRest = leastCosts(rest);
                rest.add(
                        member,
                        Collections.min(
                                        costs.entrySet(),
                                        Comparator.comparingDouble(each -> total(ofRest, each.getValue())))
                                .getKey());
                improved |= cheapest.offer(rest);
            }
        }
        return costs.keySet().stream().filter(cheapest.keys::contains).toList();
    }

    private final class Cheapest {
        private List<Long> keys = fewest;
        private double least = total(fewest);

        boolean offer(List<Long> cover) {
            double total = total(cover);
            boolean cheaper = total < least - ROUNDING;
            if (cheaper) {
                keys = List.copyOf(cover);
                least = total;
            }
            return cheaper;
        }
    }

    /** Infinite unless the configs serve every place. */
    private double total(List<Long> keys) {
        double[] least = leastCosts(keys);
        return total(least, least);
    }

    /** Takes the lower cost at each place. */
    private double total(double[] one, double[] other) {
        double total = 0;
        for (int place = 0; place < places; place++) {
            double least = Math.min(one[place], other[place]);
            total += least <= limit ? least : Double.POSITIVE_INFINITY;
        }
        return total;
    }

    private double[] leastCosts(List<Long> keys) {
        double[] least = new double[places];
        Arrays.fill(least, Double.POSITIVE_INFINITY);
        keys.stream().map(costs::get).forEach(row -> Arrays.setAll(least, place -> Math.min(least[place], row[place])));
        return least;
    }

    /** The configs that serve the most places come first. */
    private List<Option> options(double within) {
        List<Option> options = new ArrayList<>();
        costs.forEach((key, row) -> {
            BitSet serves = new BitSet();
            IntStream.range(0, places).filter(place -> row[place] <= within).forEach(serves::set);
            options.add(new Option(key, serves));
        });
        options.sort(Comparator.comparingInt(option -> -option.serves.cardinality()));
        return options;
    }

    /** Leaves out each config whose places another serves too. */
    private List<Option> widest(double within) {
        List<Option> widest = new ArrayList<>();
        for (Option option : options(within)) {
            if (widest.stream()
                    .noneMatch(wider -> union(wider.serves, option.serves).equals(wider.serves))) {
                widest.add(option);
            }
        }
        return widest;
    }

    private List<Long> greedy(List<Option> options) {
        List<Long> keys = new ArrayList<>();
        BitSet served = new BitSet();
        while (served.cardinality() < places) {
            Option widest = Collections.max(
                    options,
                    Comparator.comparingInt(
                            option -> union(served, option.serves).cardinality()));
            keys.add(widest.key);
            served.or(widest.serves);
        }
        return keys;
    }

    private Optional<List<Long>> any(List<Option> options, int most) {
        List<Long> keys = new ArrayList<>();
        return search(options, keys, new BitSet(), most, cover -> true) ? Optional.of(keys) : Optional.empty();
    }

    /** Adds up to {@code most} configs to {@code keys} in every way that makes a cover, until one is accepted. */
    private boolean search(
            List<Option> options, List<Long> keys, BitSet served, int most, Predicate<List<Long>> accept) {
        int next = served.nextClearBit(0);
        if (next == places) {
            return accept.test(keys);
        } else if (most * options.get(0).serves.cardinality() < places - served.cardinality()) {
            return false;
        }
        for (Option option : options) {
            if (option.serves.get(next) && ++steps <= MOST_STEPS) {
                keys.add(option.key);
                if (search(options, keys, union(served, option.serves), most - 1, accept)) {
                    return true;
                }
                keys.remove(keys.size() - 1);
            }
        }
        return false;
    }

    private static BitSet union(BitSet one, BitSet other) {
        BitSet both = (BitSet) one.clone();
        both.or(other);
        return both;
    }
}
