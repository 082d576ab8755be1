package dev.warptune.common.expression;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code [element for name in source if condition]}, or a generator that is a function's only argument. */
final class Comprehension implements Node {
    sealed interface Clause {
        Node operand();
    }

    record Loop(int slot, Node operand) implements Clause {}

    record Filter(Node operand) implements Clause {}

    private final Node element;
    private final List<Clause> clauses;
    private final boolean lazy;
    private final int stepsPerItem;

    Comprehension(Node element, List<Clause> clauses, boolean lazy) {
        this.element = element;
        this.clauses = clauses;
        this.lazy = lazy;
        this.stepsPerItem = survey(new BitSet());
    }

    Node element() {
        return element;
    }

    List<Clause> clauses() {
        return clauses;
    }

    /** Whether it is a generator, which {@code any} and {@code all} stop reading once they know the answer. */
    boolean lazy() {
        return lazy;
    }

    @Override
    public Datum evaluate(Bindings bindings) throws ExpressionException {
        return upTo(null, bindings);
    }

    /** The elements up to and including the first whose truth is {@code last}, or all of them for null. */
    Datum upTo(@Nullable Boolean last, Bindings bindings) throws ExpressionException {
        List<Datum> items = new ArrayList<>();
        collect(0, last, bindings, items);
        return new Datum.Sequence(Datum.Sequence.Kind.LIST, items);
    }

    private boolean collect(int clause, @Nullable Boolean last, Bindings bindings, List<Datum> items)
            throws ExpressionException {
        if (clause == clauses.size()) {
            Datum item = element.evaluate(bindings);
            items.add(item);
            return last == null || item.truth() != last;
        }
        Datum operand = clauses.get(clause).operand().evaluate(bindings);
        if (!(clauses.get(clause) instanceof Loop loop)) {
            return !operand.truth() || collect(clause + 1, last, bindings, items);
        }
        for (Datum item : Sequences.items(operand, bindings)) {
            bindings.spend(stepsPerItem);
            bindings.set(loop.slot(), item);
            if (!collect(clause + 1, last, bindings, items)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public List<Node> children() {
        List<Node> children = new ArrayList<>(List.of(element));
        for (Clause clause : clauses) {
            children.add(clause.operand());
        }
        return children;
    }
}
