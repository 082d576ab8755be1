package dev.warptune.common.expression;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression of small integers, comparisons and logic, flattened for a stack of longs. Constraints are nearly all of
 * this kind, and a space evaluates them millions of times. On any other value, or if an operation would fail or
 * overflow, evaluation returns null and the syntax tree is evaluated instead.
 */
final class IntegerProgram {
    // Not an enum, on which a switch is three loads slower. Each operation has one operand after it in the code.
    private static final int CONSTANT = 0;
    private static final int NAME = 1;
    private static final int ADD = 2;
    private static final int SUBTRACT = 3;
    private static final int MULTIPLY = 4;
    private static final int FLOOR_DIVIDE = 5;
    private static final int MODULO = 6;
    private static final int COMPARE = 7;
    private static final int NOT = 8;
    private static final int SKIP_IF = 9;
    private static final int SKIP_UNLESS = 10;

    /** Stands for a value that is no integer, or for none at all. */
    static final long NO_INT = Long.MIN_VALUE;

    private enum Type {
        INTEGER,
        TRUTH,
        OTHER
    }

    private final int[] code;
    private final boolean truth;

    private IntegerProgram(int[] code, boolean truth) {
        this.code = code;
        this.truth = truth;
    }

    /** Null if the tree has a kind of node that this class does not support. */
    static @Nullable IntegerProgram of(Node root) {
        List<Integer> written = new ArrayList<>();
        Type type = write(root, written);
        int[] code = new int[written.size()];
        for (int i = 0; i < code.length; i++) {
            code[i] = written.get(i);
        }
        return type == Type.OTHER ? null : new IntegerProgram(code, type == Type.TRUTH);
    }

    private static Type write(Node node, List<Integer> code) {
        if (node instanceof Node.Literal literal
                && literal.value() instanceof Datum.Int whole
                && whole.value() == (int) whole.value()) {
            return emit(code, CONSTANT, (int) whole.value(), Type.INTEGER);
        } else if (node instanceof Node.Name name) {
            return emit(code, NAME, name.slot(), Type.INTEGER);
        } else if (node instanceof Node.Binary binary && operation(binary.operator()) >= 0) {
            return areNumbers(node, code) ? emit(code, operation(binary.operator()), 0, Type.INTEGER) : Type.OTHER;
        } else if (node instanceof Node.Chain chain
                && chain.links().size() == 1
                && chain.links().get(0).orders()) {
            ComparisonOperator link = chain.links().get(0);
            int acceptedOrders = (link.accepts(-1) ? 1 : 0) | (link.accepts(0) ? 2 : 0) | (link.accepts(1) ? 4 : 0);
            return areNumbers(node, code) ? emit(code, COMPARE, acceptedOrders, Type.TRUTH) : Type.OTHER;
        } else if (node instanceof Node.Not) {
            return areNumbers(node, code) ? emit(code, NOT, 0, Type.TRUTH) : Type.OTHER;
        } else if (node instanceof Node.Logical logical) {
            boolean first = true;
            for (Node operand : logical.operands()) {
                if (!first) {
                    emit(code, logical.all() ? SKIP_UNLESS : SKIP_IF, 0, Type.TRUTH);
                }
                int start = code.size();
                if (write(operand, code) != Type.TRUTH) {
                    return Type.OTHER;
                } else if (!first) {
                    code.set(start - 1, code.size() - start);
                }
                first = false;
            }
            return Type.TRUTH;
        }
        return Type.OTHER;
    }

    private static boolean areNumbers(Node parent, List<Integer> code) {
        for (Node operand : parent.children()) {
            if (write(operand, code) == Type.OTHER) {
                return false;
            }
        }
        return true;
    }

    private static Type emit(List<Integer> code, int operation, int operand, Type result) {
        code.add(operation);
        code.add(operand);
        return result;
    }

    private static int operation(Operator operator) {
        return switch (operator) {
            case ADD -> ADD;
            case SUBTRACT -> SUBTRACT;
            case MULTIPLY -> MULTIPLY;
            case FLOOR_DIVIDE -> FLOOR_DIVIDE;
            case MODULO -> MODULO;
            default -> -1;
        };
    }

    boolean divides() {
        for (int at = 0; at < code.length; at += 2) {
            if (code[at] == FLOOR_DIVIDE || code[at] == MODULO) {
                return true;
            }
        }
        return false;
    }

    /** Every value on the stack fits an int, so no operation overflows a long. */
    @Nullable
    Datum evaluate(Bindings bindings) {
        int[] code = this.code;
        long[] stack = bindings.stack(code.length);
        int depth = 0;
        long top = 0;
        for (int at = 0; at < code.length; at += 2) {
            switch (code[at]) {
                case CONSTANT -> {
                    stack[depth++] = top;
                    top = code[at + 1];
                }
                case NAME -> {
                    stack[depth++] = top;
                    top = bindings.whole(code[at + 1]);
                }
                case ADD -> top += stack[--depth];
                case SUBTRACT -> top = stack[--depth] - top;
                case MULTIPLY -> top *= stack[--depth];
                case FLOOR_DIVIDE -> top = top == 0 ? NO_INT : Math.floorDiv(stack[--depth], top);
                case MODULO -> top = top == 0 ? NO_INT : Math.floorMod(stack[--depth], top);
                case COMPARE -> top = (code[at + 1] >> (Long.signum(stack[--depth] - top) + 1)) & 1;
                case NOT -> top = top == 0 ? 1 : 0;
                default -> {
                    if ((top != 0) == (code[at] == SKIP_IF)) {
                        at += code[at + 1];
                    } else {
                        top = stack[--depth];
                    }
                }
            }
            if (top != (int) top) {
                return null;
            }
        }
        return truth ? Datum.Bool.of(top != 0) : new Datum.Int(top);
    }
}
