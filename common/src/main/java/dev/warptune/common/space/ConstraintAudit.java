package dev.warptune.common.space;

import dev.warptune.common.expression.Bindings;
import dev.warptune.common.problem.Problem;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Looks, with bounded work, for mistakes in the constraints, and names the constraint at fault. */
final class ConstraintAudit {
    private static final int MAX_PROBES = 4_096;

    private final Grid grid;
    private final List<Constraint> constraints;
    private long stepsLeft = 2 * Cursor.CHEAP_STEPS;

    ConstraintAudit(Grid grid, List<Constraint> constraints) {
        this.grid = grid;
        this.constraints = constraints;
    }

    /** A constraint may fail to evaluate only at combinations that another one rules out. */
    void requireEvaluable() {
        AssignmentOrder guards = AssignmentOrder.ascending(grid, Check.lenient(constraints, grid.width()));
        for (Constraint constraint : constraints) {
            for (Check check : Check.of(List.of(constraint), grid.width())) {
                if (check.canFault(grid)) {
                    probe(constraint, check, guards);
                }
            }
        }
    }

    /** Tries the check at every combination of its own parameters, or at a sample where they are many. */
    private void probe(Constraint constraint, Check check, AssignmentOrder guards) {
        int[] own = check.missing(new BitSet());
        long combinations = grid.combinations(own);
        Permutation sample = new Permutation(combinations, 0);
        Bindings bindings = grid.bindings(0);
        int[] pinned = AscendingIndices.unpinned(grid);
        for (int i = 0; i < Math.min(combinations, MAX_PROBES) && bindings.steps() < stepsLeft; i++) {
            long rest = combinations > MAX_PROBES ? sample.at(i) : i;
            for (int p : own) {
                pinned[p] = (int) (rest % grid.radix(p));
                rest /= grid.radix(p);
                bindings.set(p, grid.datum(p, pinned[p]));
            }
            Optional<String> fault = check.fault(bindings);
            if (fault.isPresent()) {
                AscendingIndices unguarded = new AscendingIndices(guards, pinned, stepsLeft);
                if (unguarded.hasNext()) {
                    String where = " at " + grid.config(unguarded.nextLong()) + forSize();
                    throw mistake(constraint, "cannot be evaluated" + where + ": " + fault.get());
                }
                stepsLeft -= unguarded.steps();
            }
        }
        stepsLeft -= bindings.steps();
    }

    /** Fails if the space is empty, and names the first constraint that makes it so. */
    void requireVariants() {
        if (!provedEmpty(constraints)) {
            return;
        }
        int first = 0;
        int last = constraints.size() - 1;
        while (first < last) {
            int middle = (first + last) / 2;
            if (provedEmpty(constraints.subList(0, middle + 1))) {
                last = middle;
            } else {
                first = middle + 1;
            }
        }
        Constraint culprit = constraints.get(last);
        String others = provedEmpty(List.of(culprit)) ? "" : " that the constraints before it allow";
        throw mistake(culprit, "leaves no variant" + forSize() + ": it is false for every combination" + others);
    }

    private boolean provedEmpty(List<Constraint> some) {
        AssignmentOrder plan = AssignmentOrder.ascending(grid, Check.of(some, grid.width()));
        AscendingIndices walk = new AscendingIndices(plan, AscendingIndices.unpinned(grid), Cursor.CHEAP_STEPS);
        return !walk.hasNext() && walk.complete();
    }

    private String forSize() {
        return grid.size().values().isEmpty() ? "" : " for " + grid.size();
    }

    private static Problem mistake(Constraint constraint, String cause) {
        return Problem.badInput(constraint.place() + ": constraint '" + constraint.expression() + "' " + cause);
    }
}
