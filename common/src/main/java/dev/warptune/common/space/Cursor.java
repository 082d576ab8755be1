package dev.warptune.common.space;

import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.expression.Expression;
import dev.warptune.common.expression.ExpressionException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One search's position in a plan, what it has learnt, and the work it has done. */
final class Cursor {
    /** What a search does in about 0.2 s. */
    static final long CHEAP_STEPS = 8_000_000;

    /** Bounds memory to some 30 MB; past it, a search repeats work instead. */
    private static final int MAX_REMEMBERED = 200_000;

    /** A finding that took fewer steps is cheaper to find again than to keep. */
    private static final int WORTH_REMEMBERING_STEPS = 100;

    /** What looking up a state costs beside evaluating it. */
    private static final int LOOKUP_STEPS = 4;

    private record State(long digits, List<Datum> results) {}

    private final Plan plan;
    private final Grid grid;
    private final Bindings bindings;
    private final int[] digits;
    private final List<Map<State, Long>> counts = new ArrayList<>();
    private int remembered;
    private long moves;

    Cursor(Plan plan) {
        this.plan = plan;
        grid = plan.grid();
        bindings = grid.bindings(0);
        digits = new int[grid.width()];
        for (int level = 0; level < plan.levels(); level++) {
            counts.add(new HashMap<>());
        }
    }

    int levels() {
        return plan.levels();
    }

    int radix(int level) {
        return grid.radix(plan.parameter(level));
    }

    /** Gives the level's parameter a value, and says whether the checks that this decides pass. */
    boolean move(int level, int digit) {
        int parameter = plan.parameter(level);
        moves++;
        digits[parameter] = digit;
        bindings.set(parameter, grid.datum(parameter, digit));
        return Check.allPass(plan.checks(level), bindings);
    }

    /** What the plan's parameters add to an index. */
    long offset() {
        return offsetAbove(plan.levels());
    }

    private long offsetAbove(int end) {
        long offset = 0;
        for (int level = 0; level < end; level++) {
            offset += digits[plan.parameter(level)] * grid.stride(plan.parameter(level));
        }
        return offset;
    }

    long steps() {
        return moves + bindings.steps();
    }

    /** The number of valid ways to go on from this level, if it was remembered for the present state. */
    @Nullable
    Long recall(int level) {
        Map<State, Long> known = counts.get(level);
        return known.isEmpty() ? null : known.get(state(level));
    }

    void remember(int level, long count, long stepsTaken) {
        if (stepsTaken >= WORTH_REMEMBERING_STEPS && remembered < MAX_REMEMBERED) {
            remembered++;
            counts.get(level).put(state(level), count);
        }
    }

    private State state(int level) {
        Plan.Carried carried = plan.carried(level);
        moves += LOOKUP_STEPS;
        long packed = 0;
        for (int parameter : carried.parameters()) {
            packed = packed * grid.radix(parameter) + digits[parameter];
        }
        List<Datum> results = new ArrayList<>(carried.results().size());
        for (Expression piece : carried.results()) {
            try {
                Datum result = piece.evaluate(bindings);
                if (!(result instanceof Datum.Numeric)) {
                    return unshared(level);
                }
                results.add(result);
            } catch (ExpressionException e) {
                return unshared(level);
            }
        }
        return new State(packed, results);
    }

    /** A state that only the present values have: it lacks the results that every other at this level holds. */
    private State unshared(int level) {
        return new State(offsetAbove(level), List.of());
    }
}
