package dev.warptune.common.space;

import dev.warptune.common.expression.Bindings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * Every valid index once, in a seeded order. Where valid combinations are common, it shuffles all combinations and
 * skips the others. Where they are rare, it counts each group of parameters and shuffles the ranks of the valid ones.
 */
final class ShuffledIndices extends Indices {
    private static final int PROBES = 512;
    private static final int COMMON_HITS = 16;

    /** The candidates of one group of parameters, and what each adds to an index. */
    private record Wheel(long size, LongUnaryOperator offset) {}

    private final Grid grid;
    private final List<Check> checks;
    private final Bindings bindings;
    private final List<Wheel> wheels = new ArrayList<>();
    private final long candidates;
    private final Permutation order;
    private long position;

    ShuffledIndices(Grid grid, List<Check> checks, long seed) {
        this.grid = grid;
        this.checks = checks;
        bindings = grid.bindings(0);
        if (validIsCommon()) {
            wheels.add(new Wheel(grid.combinations(), LongUnaryOperator.identity()));
        } else {
            for (AssignmentOrder group : AssignmentOrder.independent(grid, checks)) {
                addWheels(group);
            }
        }
        candidates = wheels.stream().mapToLong(Wheel::size).reduce(1, Math::multiplyExact);
        order = new Permutation(candidates, seed);
    }

    private boolean validIsCommon() {
        Permutation probes = new Permutation(grid.combinations(), 0);
        int hits = 0;
        for (int i = 0; i < Math.min(PROBES, grid.combinations()) && hits < COMMON_HITS; i++) {
            hits += valid(probes.at(i)) ? 1 : 0;
        }
        return hits == COMMON_HITS || grid.combinations() <= PROBES;
    }

    /** Alternates counting and sampling with a growing step limit, so it costs a small multiple of the cheaper one. */
    private void addWheels(AssignmentOrder group) {
        boolean guess = group.levels() == 1 && group.checks(0).isEmpty();
        for (long steps = Cursor.CHEAP_STEPS; !guess; steps *= 4) {
            CombinationCounter tally = new CombinationCounter(group, steps);
            if (tally.count().isPresent()) {
                wheels.add(new Wheel(tally.count().getAsLong(), tally::offset));
                return;
            }
            guess = guessingWorks(group, steps);
        }
        for (int level = 0; level < group.levels(); level++) {
            int parameter = group.parameter(level);
            wheels.add(new Wheel(grid.radix(parameter), digit -> digit * grid.stride(parameter)));
        }
    }

    private boolean guessingWorks(AssignmentOrder group, long steps) {
        Cursor cursor = new Cursor(group);
        Permutation probes = new Permutation(grid.combinations(), 0);
        int hits = 0;
        for (long i = 0; i < grid.combinations() && cursor.steps() < steps && hits < COMMON_HITS; i++) {
            long index = probes.at(i);
            int level = 0;
            while (level < group.levels() && cursor.move(level, grid.digit(index, group.parameter(level)))) {
                level++;
            }
            hits += level == group.levels() ? 1 : 0;
        }
        return hits == COMMON_HITS;
    }

    @Override
    long find() {
        while (position < candidates) {
            long rest = order.at(position++);
            long index = 0;
            for (Wheel wheel : wheels) {
                index += wheel.offset().applyAsLong(rest % wheel.size());
                rest /= wheel.size();
            }
            if (valid(index)) {
                return index;
            }
        }
        return NONE;
    }

    private boolean valid(long index) {
        grid.bind(index, bindings);
        return Check.allPass(checks, bindings);
    }
}
