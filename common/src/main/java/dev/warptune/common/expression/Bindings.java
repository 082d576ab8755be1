package dev.warptune.common.expression;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value for each name, by its position in the list that expressions were compiled with. Not thread-safe. */
public final class Bindings {
    /** For one evaluation. A step is about one operator, or one item of a list. */
    static final long MAX_STEPS = 2_000_000;

    private Datum[] slots;
    private long[] wholes;
    private long[] stack = {};
    private long steps;
    private long stepLimit;
    private @Nullable List<Expression> evaluated;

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

    /** The expressions that an action evaluates with these bindings, in order. It shows the formulas behind a rule. */
    public List<Expression> evaluatedBy(Runnable action) {
        List<Expression> seen = new ArrayList<>();
        evaluated = seen;
        try {
            action.run();
        } finally {
            evaluated = null;
        }
        return seen;
    }

    void note(Expression expression) {
        if (evaluated != null) {
            evaluated.add(expression);
        }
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
