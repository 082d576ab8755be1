package dev.warptune.common.expression;

import java.util.Arrays;

/** A value for each name, by its position in the list that expressions were compiled with. Not thread-safe. */
public final class Bindings {
    /** For one evaluation. A step is about one operator, or one item of a list. */
    static final long MAX_STEPS = 2_000_000;

    private Datum[] slots;
    private long[] wholes;
    private long[] stack = {};
    private long steps;
    private long stepLimit;

    public Bindings(int names) {
        slots = new Datum[names];
        wholes = new long[names];
        Arrays.fill(wholes, IntegerProgram.NO_INT);
    }

    public void set(int slot, Datum value) {
        if (slot >= slots.length) {
            slots = Arrays.copyOf(slots, slot + 1);
            wholes = Arrays.copyOf(wholes, slot + 1);
        }
        slots[slot] = value;
        wholes[slot] = value instanceof Datum.Int whole ? whole.value() : IntegerProgram.NO_INT;
    }

    /** The steps of all evaluations so far: a measure of work that is the same on every machine. */
    public long steps() {
        return steps;
    }

    Datum get(int slot) {
        return slots[slot];
    }

    /** The slot's integer value, or {@link IntegerProgram#NO_INT} if it holds anything else. */
    long whole(int slot) {
        return wholes[slot];
    }

    long[] stack(int depth) {
        if (stack.length < depth) {
            stack = new long[depth];
        }
        return stack;
    }

    void begin(int fixedSteps) {
        stepLimit = steps + MAX_STEPS;
        steps += fixedSteps;
    }

    void spend(long more) throws ExpressionException {
        if (more > stepLimit - steps) {
            throw new ExpressionException("it takes more than the limit of " + MAX_STEPS + " steps");
        }
        steps += more;
    }
}
