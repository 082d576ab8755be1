package dev.warptune.common.space;

import dev.warptune.common.expression.Expression;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;

/**
 * An order in which to assign parameters, one at each level, with each check at the first level that decides it. The
 * search below a level depends only on what later checks read from earlier levels: the level's <i>state</i>. A state
 * holds some earlier parameters, and some results of arithmetic on them, such as the start of a long sum. Searches
 * cache their findings by state, which makes chains of constraints and long sums cheap.
 */
final class AssignmentOrder {
    private final Grid grid;
    private final int[] order;
    private final List<List<Check>> checks = new ArrayList<>();
    private final List<List<Check>> foreseen = new ArrayList<>();

    /** Computed lazily, since most searches cache nothing at most levels. */
    private final AtomicReferenceArray<Carried> carried;

    /** What makes up the state at a level. */
    record Carried(List<Integer> parameters, List<Expression> results) {}

    private AssignmentOrder(Grid grid, int[] order, List<Check> all) {
        this.grid = grid;
        this.order = order;
        carried = new AtomicReferenceArray<>(order.length);

        List<Check> pending = new ArrayList<>(all);
        BitSet assigned = new BitSet();
        for (int level = 0; level < order.length; level++) {
            assigned.set(order[level]);
            checks.add(takeDecided(pending, assigned));
            List<Check> nearlyDecided = new ArrayList<>();
            for (Check check : pending) {
                BitSet open = check.open(assigned);
                if (open.cardinality() == 1 && !open.get(order[level + 1]) && check.reads(order[level])) {
                    nearlyDecided.add(check);
                }
            }
            foreseen.add(nearlyDecided);
        }
    }

    private static Carried carried(List<Check> pending, BitSet assigned) {
        BitSet direct = new BitSet();
        List<Expression> results = new ArrayList<>();
        for (Check check : pending) {
            for (Expression piece : check.piecesOver(assigned)) {
                int[] read = piece.slots().filter(assigned::get).toArray();
                if (read.length == 1) {
                    direct.set(read[0]);
                } else {
                    results.add(piece);
                }
            }
        }
        results.removeIf(piece -> piece.slots().filter(assigned::get).allMatch(direct::get));
        return new Carried(direct.stream().boxed().toList(), results);
    }

    /** Every parameter in the file's order, which visits indices in ascending order. */
    static AssignmentOrder ascending(Grid grid, List<Check> checks) {
        return new AssignmentOrder(grid, IntStream.range(0, grid.width()).toArray(), checks);
    }

    /** An order for each group of parameters that shares no check with another group, chosen to decide checks early. */
    static List<AssignmentOrder> independent(Grid grid, List<Check> checks) {
        List<AssignmentOrder> plans = new ArrayList<>();
        List<Check> pending = new ArrayList<>(checks);
        BitSet assigned = new BitSet();
        while (assigned.cardinality() < grid.width()) {
            IntStream.Builder order = IntStream.builder();
            List<Check> own = new ArrayList<>();
            BitSet group = new BitSet();
            int[] next = cheapestToDecide(grid, pending, group);
            if (next.length == 0) {
                next = new int[] {assigned.nextClearBit(0)};
            }
            while (next.length > 0) {
                for (int parameter : next) {
                    order.add(parameter);
                    group.set(parameter);
                }
                own.addAll(takeDecided(pending, group));
                next = cheapestToDecide(grid, pending, group);
            }
            assigned.or(group);
            plans.add(new AssignmentOrder(grid, order.build().toArray(), own));
        }
        return plans;
    }

    /** Among the checks that touch the group, the missing parameters of the one with the fewest combinations left. */
    private static int[] cheapestToDecide(Grid grid, List<Check> pending, BitSet group) {
        int[] cheapest = {};
        for (Check check : pending) {
            if (group.isEmpty() || check.touches(group)) {
                int[] missing = check.missing(group);
                if (missing.length > 0
                        && (cheapest.length == 0 || grid.combinations(missing) < grid.combinations(cheapest))) {
                    cheapest = missing;
                }
            }
        }
        return cheapest;
    }

    private static List<Check> takeDecided(List<Check> pending, BitSet assigned) {
        List<Check> decided = new ArrayList<>();
        for (Iterator<Check> checks = pending.iterator(); checks.hasNext(); ) {
            Check check = checks.next();
            if (check.open(assigned).isEmpty()) {
                decided.add(check);
                checks.remove();
            }
        }
        return decided;
    }

    Grid grid() {
        return grid;
    }

    int levels() {
        return order.length;
    }

    int parameter(int level) {
        return order[level];
    }

    List<Check> checks(int level) {
        return checks.get(level);
    }

    /**
     * The checks that, after this level, lack just one parameter, which is not the next level's. Trying that
     * parameter's values now can spare a search every combination of the parameters in between.
     */
    List<Check> foreseen(int level) {
        return foreseen.get(level);
    }

    /** The check's parameter that is assigned last. */
    int last(Check check) {
        int level = order.length - 1;
        while (level > 0 && !check.reads(order[level])) {
            level--;
        }
        return order[level];
    }

    List<Check> checksFrom(int level) {
        List<Check> later = new ArrayList<>();
        checks.subList(level, order.length).forEach(later::addAll);
        return later;
    }

    Carried carried(int level) {
        if (carried.get(level) == null) {
            BitSet assigned = new BitSet();
            Arrays.stream(order, 0, level).forEach(assigned::set);
            carried.set(level, carried(checksFrom(level), assigned));
        }
        return carried.get(level);
    }
}
