package dev.warptune.common.space;

import dev.warptune.common.expression.Bindings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One search's position in a plan, what it has learnt, and the work it has done. */
final class Cursor {
    /** What a search does in about 0.2 s. */
    static final long CHEAP_STEPS = 8_000_000;

    /** Bounds memory to some 20 MB; past it, a search repeats work instead. */
    private static final int MAX_REMEMBERED = 250_000;

    /** A finding that took fewer steps is cheaper to find again than to keep. */
    private static final int WORTH_REMEMBERING_STEPS = 100;

    private final Plan plan;
    private final Grid grid;
    private final Bindings bindings;
    private final int[] digits;
    private final List<Map<Long, Long>> counts = new ArrayList<>();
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
        long offset = 0;
        for (int level = 0; level < plan.levels(); level++) {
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
        Map<Long, Long> known = counts.get(level);
        return known.isEmpty() ? null : known.get(state(level));
    }

    void remember(int level, long count, long stepsTaken) {
        if (stepsTaken >= WORTH_REMEMBERING_STEPS && remembered < MAX_REMEMBERED) {
            remembered++;
            counts.get(level).put(state(level), count);
        }
    }

    private long state(int level) {
        long state = 0;
        for (int parameter : plan.carried(level)) {
            state = state * grid.radix(parameter) + digits[parameter];
        }
        return state;
    }
}
