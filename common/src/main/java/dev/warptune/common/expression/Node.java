package dev.warptune.common.expression;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The syntax tree, which evaluates itself. */
interface Node {
    Datum evaluate(Bindings bindings) throws ExpressionException;

    List<Node> children();

    /** Marks the slots that this tree reads, and counts its nodes. */
    default int survey(BitSet slots) {
        int nodes = 1;
        for (Node child : children()) {
            nodes += child.survey(slots);
        }
        return nodes;
    }

    private static List<Datum> evaluateAll(List<Node> nodes, Bindings bindings) throws ExpressionException {
        List<Datum> values = new ArrayList<>(nodes.size());
        for (Node node : nodes) {
            values.add(node.evaluate(bindings));
        }
        return values;
    }

    record Literal(Datum value) implements Node {
        @Override
        public Datum evaluate(Bindings bindings) {
            return value;
        }

        @Override
        public List<Node> children() {
            return List.of();
        }
    }

    record Name(int slot) implements Node {
        @Override
        public Datum evaluate(Bindings bindings) {
            return bindings.get(slot);
        }

        @Override
        public List<Node> children() {
            return List.of();
        }

        @Override
        public int survey(BitSet slots) {
            slots.set(slot);
            return 1;
        }
    }

    record Unary(char sign, Node operand) implements Node {
        @Override
        public Datum evaluate(Bindings bindings) throws ExpressionException {
            Datum value = operand.evaluate(bindings);
            if (value instanceof Datum.Whole whole) {
                BigInteger big = whole.big();
                return Integers.of(sign == '-' ? big.negate() : sign == '~' ? big.not() : big);
            } else if (value instanceof Datum.Real real && sign != '~') {
                return sign == '-' ? new Datum.Real(-real.value()) : real;
            }
            throw new ExpressionException("'" + sign + "' does not apply to " + value.type());
        }

        @Override
        public List<Node> children() {
            return List.of(operand);
        }
    }

    record Not(Node operand) implements Node {
        @Override
        public Datum evaluate(Bindings bindings) throws ExpressionException {
            return Datum.Bool.of(!operand.evaluate(bindings).truth());
        }

        @Override
        public List<Node> children() {
            return List.of(operand);
        }
    }

    record Binary(Operator operator, Node left, Node right) implements Node {
        @Override
        public Datum evaluate(Bindings bindings) throws ExpressionException {
            return operator.apply(left.evaluate(bindings), right.evaluate(bindings), bindings);
        }

        @Override
        public List<Node> children() {
            return List.of(left, right);
        }
    }

    /** {@code and} when {@code all}, otherwise {@code or}. Its value is the operand that decides. */
    record Logical(boolean all, List<Node> operands) implements Node {
        @Override
        public Datum evaluate(Bindings bindings) throws ExpressionException {
            Datum value = operands.get(0).evaluate(bindings);
            for (int i = 1; i < operands.size() && value.truth() == all; i++) {
                value = operands.get(i).evaluate(bindings);
            }
            return value;
        }

        @Override
        public List<Node> children() {
            return operands;
        }
    }

    /** {@code a < b <= c}, with one link fewer than operands. */
    record Chain(List<Node> operands, List<ComparisonOperator> links) implements Node {
        @Override
        public Datum evaluate(Bindings bindings) throws ExpressionException {
            Datum left = operands.get(0).evaluate(bindings);
            for (int i = 0; i < links.size(); i++) {
                Datum right = operands.get(i + 1).evaluate(bindings);
                if (!links.get(i).holds(left, right, bindings)) {
                    return Datum.Bool.FALSE;
                }
                left = right;
            }
            return Datum.Bool.TRUE;
        }

        @Override
        public List<Node> children() {
            return operands;
        }
    }

    record Conditional(Node condition, Node whenTrue, Node whenFalse) implements Node {
        @Override
        public Datum evaluate(Bindings bindings) throws ExpressionException {
            return (condition.evaluate(bindings).truth() ? whenTrue : whenFalse).evaluate(bindings);
        }

        @Override
        public List<Node> children() {
            return List.of(condition, whenTrue, whenFalse);
        }
    }

    /** A list or a tuple, written out. */
    record Display(Datum.Sequence.Kind kind, List<Node> children) implements Node {
        @Override
        public Datum evaluate(Bindings bindings) throws ExpressionException {
            return new Datum.Sequence(kind, evaluateAll(children, bindings));
        }
    }

    record Subscript(Node sequence, Node index) implements Node {
        @Override
        public Datum evaluate(Bindings bindings) throws ExpressionException {
            return Sequences.item(sequence.evaluate(bindings), index.evaluate(bindings), bindings);
        }

        @Override
        public List<Node> children() {
            return List.of(sequence, index);
        }
    }

    record Call(Builtin function, List<Node> children) implements Node {
        @Override
        public Datum evaluate(Bindings bindings) throws ExpressionException {
            if (children.get(0) instanceof Comprehension generator
                    && generator.lazy()
                    && (function == Builtin.ANY || function == Builtin.ALL)) {
                return function.apply(List.of(generator.upTo(function == Builtin.ANY, bindings)), bindings);
            }
            return function.apply(evaluateAll(children, bindings), bindings);
        }
    }
}
