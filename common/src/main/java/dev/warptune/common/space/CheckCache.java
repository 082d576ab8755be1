package dev.warptune.common.space;

import dev.warptune.common.expression.Bindings;
import org.jspecify.annotations.Nullable;

/**
 * Caches one check's results for one search, which meets the same values of the check's parameters many times. The
 * table is allocated only once the check has been evaluated often enough to justify its size.
 */
final class CheckCache {
    static final int MAX_TABLE_BYTES = 1 << 20;

    private static final int BYTES_PER_QUESTION = 256;
    private static final int MAX_FORESEEN_VALUES = 32;
    private static final byte PASSES = 1;
    private static final byte FAILS = 2;

    private final Check check;
    private final Grid grid;
    private final int last;
    private final int[] parameters;
    private final int[] radices;
    private final long cells;
    private long questionsBeforeTable;
    private byte @Nullable [] table;

    /**
     * @param last the parameter that the search sets last
     * @param room the most bytes that the table may take
     */
    CheckCache(Check check, int last, Grid grid, long room) {
        this.last = last;
        this.grid = grid;
        this.check = check;
        parameters = check.parameters();
        radices = new int[parameters.length];
        for (int i = 0; i < parameters.length; i++) {
            radices[i] = grid.radix(parameters[i]);
        }
        cells = grid.combinations(parameters);
        questionsBeforeTable = cells <= room ? cells / BYTES_PER_QUESTION : Long.MAX_VALUE;
    }

    /** Whether the check may pass at some value of its last parameter. Overwrites that parameter's binding. */
    boolean canPass(int[] digits, Bindings bindings) {
        int before = digits[last];
        boolean passes = grid.radix(last) > MAX_FORESEEN_VALUES;
        for (int digit = 0; !passes && digit < grid.radix(last); digit++) {
            digits[last] = digit;
            bindings.set(last, grid.datum(last, digit));
            passes = passes(digits, bindings);
        }
        digits[last] = before;
        return passes;
    }

    /** @param digits the digits of the values in {@code bindings} */
    boolean passes(int[] digits, Bindings bindings) {
        if (table == null) {
            if (questionsBeforeTable-- > 0) {
                return check.passes(bindings);
            }
            table = new byte[(int) cells];
        }
        int cell = 0;
        for (int i = 0; i < parameters.length; i++) {
            cell = cell * radices[i] + digits[parameters[i]];
        }
        if (table[cell] == 0) {
            table[cell] = check.passes(bindings) ? PASSES : FAILS;
        }
        return table[cell] == PASSES;
    }
}
