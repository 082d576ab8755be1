package dev.warptune.common.space;

import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.expression.Expression;
import dev.warptune.common.expression.ExpressionException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One search's position in an {@link AssignmentOrder}, its cached counts, and the steps it has taken. */
final class Cursor {
    /** The steps that a search takes in about 0.2 s. */
    static final long CHEAP_STEPS = 8_000_000;

    /** Bounds memory to some 30 MB; past it, a search repeats work instead. */
    private static final int MAX_REMEMBERED = 200_000;

    /** A count that took fewer steps is cheaper to compute again than to cache. */
    private static final int WORTH_REMEMBERING_STEPS = 100;

    /** The steps charged for looking up a state, on top of those of evaluating it. */
    private static final int LOOKUP_STEPS = 4;

    /** The limit for all of a search's {@link CheckCache} tables together. */
    private static final int MAX_VERDICT_BYTES = 16 << 20;

    /** A record's own equals and hashCode take tens of milliseconds to link, which is more than most searches. */
    private record State(long digits, List<Datum> results) {
        @Override
        public boolean equals(Object other) {
            return other instanceof State state && digits == state.digits && results.equals(state.results);
        }

        @Override
        public int hashCode() {
            return Long.hashCode(digits) * 31 + results.hashCode();
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared, and read in the innermost loop.
    private record Level(
            int parameter,
            int radix,
            long stride,
            CheckCache[] decided,
            CheckCache[] foreseen,
            Map<State, Long> counts) {}

    private final AssignmentOrder plan;
    private final Grid grid;
    private final Bindings bindings;
    private final int[] digits;
    private final Level[] levels;
    private long offset;
    private int remembered;
    private long moves;

    Cursor(AssignmentOrder plan) {
        this.plan = plan;
        grid = plan.grid();
        bindings = grid.bindings(0);
        digits = new int[grid.width()];
        List<Check> checks = plan.checksFrom(0);
        long room = Math.min(CheckCache.MAX_TABLE_BYTES, MAX_VERDICT_BYTES / Math.max(1, checks.size()));
        Map<Check, CheckCache> verdicts = new HashMap<>();
        for (Check check : checks) {
            verdicts.put(check, new CheckCache(check, plan.last(check), grid, room));
        }
        levels = new Level[plan.levels()];
        for (int level = 0; level < levels.length; level++) {
            int parameter = plan.parameter(level);
            levels[level] = new Level(
                    parameter,
                    grid.radix(parameter),
                    grid.stride(parameter),
                    among(verdicts, plan.checks(level)),
                    among(verdicts, plan.foreseen(level)),
                    new HashMap<>());
        }
    }

    private static CheckCache[] among(Map<Check, CheckCache> verdicts, List<Check> checks) {
        CheckCache[] some = new CheckCache[checks.size()];
        Arrays.setAll(some, i -> verdicts.get(checks.get(i)));
        return some;
    }

    int levels() {
        return plan.levels();
    }

    int radix(int level) {
        return levels[level].radix();
    }

    /** Gives the level's parameter a value. False if a check then fails, or is sure to fail at a later level. */
    boolean move(int level, int digit) {
        Level at = levels[level];
        int parameter = at.parameter();
        offset += (digit - digits[parameter]) * at.stride();
        digits[parameter] = digit;
        bindings.set(parameter, grid.datum(parameter, digit));
        moves += 1 + at.decided().length + at.foreseen().length;
        for (CheckCache check : at.decided()) {
            if (!check.passes(digits, bindings)) {
                return false;
            }
        }
        for (CheckCache check : at.foreseen()) {
            if (!check.canPass(digits, bindings)) {
                return false;
            }
        }
        return true;
    }

    /** What the assigned parameters contribute to an index. */
    long offset() {
        return offset;
    }

    private long offsetAbove(int end) {
        long above = 0;
        for (int level = 0; level < end; level++) {
            above += digits[plan.parameter(level)] * grid.stride(plan.parameter(level));
        }
        return above;
    }

    long steps() {
        return moves + bindings.steps();
    }

    /** The number of valid ways to go on from this level, if it was remembered for the present state. */
    @Nullable
    Long recall(int level) {
        Map<State, Long> known = levels[level].counts();
        return known.isEmpty() ? null : known.get(state(level));
    }

    void remember(int level, long count, long stepsTaken) {
        if (stepsTaken >= WORTH_REMEMBERING_STEPS && remembered < MAX_REMEMBERED) {
            remembered++;
            levels[level].counts().put(state(level), count);
        }
    }

    private State state(int level) {
        AssignmentOrder.Carried carried = plan.carried(level);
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

    /** A state that matches only the current values. Its results are empty, so it cannot equal a shared state. */
    private State unshared(int level) {
        return new State(offsetAbove(level), List.of());
    }
}
