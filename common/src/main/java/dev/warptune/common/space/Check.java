package dev.warptune.common.space;

import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Expression;
import dev.warptune.common.expression.ExpressionException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** One conjunct of a constraint, with the parameters that decide it. */
final class Check {
    private final Expression expression;
    private final BitSet parameters = new BitSet();
    private final int[] asWritten;
    private final boolean faultPasses;

    private Check(Expression expression, int width, boolean faultPasses) {
        this.expression = expression;
        this.faultPasses = faultPasses;
        asWritten = expression.slotsAsWritten().filter(slot -> slot < width).toArray();
        Arrays.stream(asWritten).forEach(parameters::set);
    }

    /** Checks that also fail where they cannot be evaluated, so that their order does not matter. */
    static List<Check> of(List<Constraint> constraints, int width) {
        return of(constraints, width, false);
    }

    /** Checks that pass where they cannot be evaluated. */
    static List<Check> lenient(List<Constraint> constraints, int width) {
        return of(constraints, width, true);
    }

    private static List<Check> of(List<Constraint> constraints, int width, boolean faultPasses) {
        List<Check> checks = new ArrayList<>();
        for (Constraint constraint : constraints) {
            for (Expression conjunct : constraint.expression().conjuncts()) {
                checks.add(new Check(conjunct, width, faultPasses));
            }
        }
        return checks;
    }

    static boolean allPass(List<Check> checks, Bindings bindings) {
        for (int i = 0; i < checks.size(); i++) {
            if (!checks.get(i).passes(bindings)) {
                return false;
            }
        }
        return true;
    }

    /** The check's unassigned parameters in the order written, so that a long sum builds up from its start. */
    int[] missing(BitSet assigned) {
        int[] missing = new int[asWritten.length];
        int count = 0;
        for (int parameter : asWritten) {
            if (!assigned.get(parameter)) {
                missing[count++] = parameter;
            }
        }
        return Arrays.copyOf(missing, count);
    }

    /** The unassigned parameters as a set, which is far quicker than {@link #missing} for a check with many. */
    BitSet open(BitSet assigned) {
        BitSet open = (BitSet) parameters.clone();
        open.andNot(assigned);
        return open;
    }

    boolean reads(int parameter) {
        return parameters.get(parameter);
    }

    int[] parameters() {
        return asWritten.clone();
    }

    boolean touches(BitSet some) {
        return parameters.intersects(some);
    }

    List<Expression> piecesOver(BitSet assigned) {
        return expression.piecesOver(assigned, open(assigned));
    }

    boolean canFault(Grid grid) {
        return !expression.isSafeOnIntegers() || !expression.slots().allMatch(grid::holdsIntegers);
    }

    /** Why it cannot be evaluated at these values, if it cannot. */
    Optional<String> fault(Bindings bindings) {
        try {
            expression.evaluate(bindings);
            return Optional.empty();
        } catch (ExpressionException e) {
            return Optional.of(e.getMessage());
        }
    }

    boolean passes(Bindings bindings) {
        try {
            return expression.evaluate(bindings).truth();
        } catch (ExpressionException e) {
            return faultPasses;
        }
    }
}
