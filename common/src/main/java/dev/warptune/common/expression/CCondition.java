package dev.warptune.common.expression;

import dev.warptune.common.Internal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * Restates a condition as an expression of 64-bit integers that means the same to C++ and to the C preprocessor. Some
 * names become variables, which are never negative; the others have values.
 */
@Internal
public final class CCondition {
    private static final int MOST_ITEMS = 256;
    private static final int MOST_CHARS = 20_000;
    private static final int HIGHEST_POWER = 8;

    private final Map<Integer, String> variables;
    private final Bindings values;
    /** C conditions that the divisors in the current comparison are positive. */
    private final Set<String> guards = new LinkedHashSet<>();

    /** A number as a fraction, since true division by a constant is common and the preprocessor has no floats. */
    private record Term(String text, long denominator, boolean signed) {
        String over(long common) {
            return common == denominator ? text : "(" + text + " * " + common / denominator + ")";
        }
    }

    private static final class Untranslatable extends RuntimeException {}

    private CCondition(Map<Integer, String> variables, Bindings values) {
        this.variables = variables;
        this.values = values;
    }

    /**
     * Empty where the condition needs more than integer arithmetic.
     *
     * @param variables the C text of each variable, by its slot
     * @param values the values of all other slots
     */
    public static Optional<String> of(Expression condition, Map<Integer, String> variables, Bindings values) {
        try {
            return Optional.of(new CCondition(variables, values).truth(condition.root()));
        } catch (Untranslatable | ArithmeticException e) {
            return Optional.empty();
        }
    }

    private String truth(Node node) {
        if (isConstant(node)) {
            return value(node).truth() ? "1" : "0";
        } else if (node instanceof Node.Not not) {
            return "!" + truth(not.operand());
        } else if (node instanceof Node.Logical logical) {
            List<String> parts = new ArrayList<>();
            for (Node operand : logical.operands()) {
                parts.add(truth(operand));
                // Short-circuit, since the operands after the deciding one may be impossible to evaluate.
                if (parts.contains(logical.all() ? "0" : "1")) {
                    break;
                }
            }
            return join(logical.all(), parts);
        } else if (node instanceof Node.Conditional choice) {
            return "(" + truth(choice.condition()) + " ? " + truth(choice.whenTrue()) + " : "
                    + truth(choice.whenFalse()) + ")";
        } else if (node instanceof Node.Call call
                && (call.function() == Builtin.ALL || call.function() == Builtin.ANY)) {
            boolean all = call.function() == Builtin.ALL;
            return join(
                    all,
                    items(
                            call.children().get(0),
                            (item, present) -> all
                                    ? join(false, List.of("!" + present, truth(item)))
                                    : join(true, List.of(present, truth(item)))));
        }
        List<String> parts = new ArrayList<>();
        if (node instanceof Node.Chain chain) {
            for (int i = 0; i < chain.links().size(); i++) {
                parts.add(link(
                        chain.operands().get(i),
                        chain.links().get(i),
                        chain.operands().get(i + 1)));
            }
        } else {
            parts.add("(" + number(node).text() + " != 0)");
        }
        parts.addAll(0, guards);
        guards.clear();
        return join(true, parts);
    }

    private String link(Node left, ComparisonOperator comparison, Node right) {
        if (comparison.orders()) {
            return compare(number(left), comparison.symbol(), number(right));
        }
        Term sought = number(left);
        String among = right instanceof Node.Call call && call.function() == Builtin.RANGE && !isConstant(call)
                ? inRange(sought, call.children())
                : join(
                        false,
                        items(
                                right,
                                (item, present) -> join(true, List.of(present, compare(sought, "==", number(item))))));
        return comparison == ComparisonOperator.IN ? among : "!" + among;
    }

    private String inRange(Term sought, List<Node> bounds) {
        Term start = bounds.size() == 1 ? constant(0) : number(bounds.get(0));
        Term step = bounds.size() == 3 ? number(bounds.get(2)) : constant(1);
        return join(
                true,
                List.of(
                        compare(sought, ">=", start),
                        compare(sought, "<", number(bounds.get(bounds.size() == 1 ? 0 : 1))),
                        compare(remainder(sum(sought, "-", start), step), "==", constant(0))));
    }

    /** Restates each element of a list. {@code restate} also gets the C condition for the element being present. */
    private <T> List<T> items(Node list, BiFunction<Node, String, T> restate) {
        List<T> restated = new ArrayList<>();
        if (isConstant(list)) {
            elements(list).forEach(element -> restated.add(restate.apply(new Node.Literal(element), "1")));
        } else if (list instanceof Node.Display display) {
            display.children().forEach(element -> restated.add(restate.apply(element, "1")));
        } else if (list instanceof Comprehension loop) {
            unroll(loop.clauses(), "1", present -> {
                require(restated.size() < MOST_ITEMS);
                restated.add(restate.apply(loop.element(), present));
            });
        } else {
            throw new Untranslatable();
        }
        return restated;
    }

    private void unroll(List<Comprehension.Clause> clauses, String present, Consumer<String> element) {
        if (clauses.isEmpty()) {
            element.accept(present);
        } else if (clauses.get(0) instanceof Comprehension.Loop loop) {
            for (Datum item : elements(loop.operand())) {
                values.set(loop.slot(), item);
                unroll(clauses.subList(1, clauses.size()), present, element);
            }
        } else {
            unroll(
                    clauses.subList(1, clauses.size()),
                    join(true, List.of(present, truth(clauses.get(0).operand()))),
                    element);
        }
    }

    private List<Datum> elements(Node list) {
        if (isConstant(list)
                && value(list) instanceof Datum.Sequence sequence
                && sequence.items().size() <= MOST_ITEMS) {
            return sequence.items();
        }
        throw new Untranslatable();
    }

    private Term number(Node node) {
        Term term = anyNumber(node);
        require(term.text().length() <= MOST_CHARS);
        return term;
    }

    private Term anyNumber(Node node) {
        if (isConstant(node)) {
            BigDecimal number =
                    value(node).number().orElseThrow(Untranslatable::new).stripTrailingZeros();
            int scale = Math.max(0, number.scale());
            return new Term(
                    constant(number.movePointRight(scale).longValueExact()).text(),
                    BigInteger.TEN.pow(scale).longValueExact(),
                    number.signum() < 0);
        } else if (node instanceof Node.Name name) {
            return new Term(Objects.requireNonNull(variables.get(name.slot())), 1, false);
        } else if (node instanceof Node.Unary unary && unary.sign() != '~') {
            return sum(constant(0), String.valueOf(unary.sign()), number(unary.operand()));
        } else if (node instanceof Node.Binary binary) {
            return operation(binary.operator(), binary.left(), binary.right());
        } else if (node instanceof Node.Conditional choice) {
            return choose(truth(choice.condition()), number(choice.whenTrue()), number(choice.whenFalse()));
        } else if (node instanceof Node.Call call) {
            return call(call.function(), call.children());
        } else if (node instanceof Node.Chain || node instanceof Node.Not) {
            return new Term(truth(node), 1, false);
        }
        throw new Untranslatable();
    }

    private Term operation(Operator operator, Node leftNode, Node rightNode) {
        Term left = number(leftNode);
        Term right = number(rightNode);
        return switch (operator) {
            case ADD -> sum(left, "+", right);
            case SUBTRACT -> sum(left, "-", right);
            case MULTIPLY -> product(left, right);
            case DIVIDE -> product(left, new Term(Long.toString(right.denominator()), positiveConstant(right), false));
            case FLOOR_DIVIDE -> quotient(left, right);
            case MODULO -> remainder(left, right);
            case POWER -> {
                require(right.denominator() == 1 && positiveConstant(right) <= HIGHEST_POWER);
                yield Collections.nCopies((int) positiveConstant(right), left).stream()
                        .reduce(CCondition::product)
                        .orElseThrow();
            }
            case AND, OR, XOR, SHIFT_LEFT, SHIFT_RIGHT -> {
                require(left.denominator() == 1 && right.denominator() == 1);
                yield new Term(
                        "(" + left.text() + " " + operator.symbol() + " " + right.text() + ")",
                        1,
                        left.signed() || right.signed());
            }
        };
    }

    private Term call(Builtin function, List<Node> arguments) {
        if (function == Builtin.MIN || function == Builtin.MAX) {
            require(arguments.size() > 1);
            return arguments.stream()
                    .map(this::number)
                    .reduce((one, other) ->
                            choose(compare(one, function == Builtin.MIN ? "<" : ">", other), one, other))
                    .orElseThrow();
        }
        Term first = number(arguments.get(0));
        Term negated = sum(constant(0), "-", first);
        return switch (function) {
            case ABS -> choose(compare(first, "<", constant(0)), negated, first);
            case FLOAT -> first;
            case FLOOR -> quotient(first, constant(1));
            case INT -> new Term("(" + first.text() + " / " + first.denominator() + ")", 1, first.signed());
            case CEIL -> sum(constant(0), "-", quotient(negated, constant(1)));
            case CEIL_DIV -> sum(constant(0), "-", quotient(negated, number(arguments.get(1))));
            case POW -> operation(Operator.POWER, arguments.get(0), arguments.get(1));
            default -> throw new Untranslatable();
        };
    }

    /** Python rounds a quotient down, and C towards zero. */
    private Term quotient(Term left, Term right) {
        Term rest = remainder(left, right);
        long common = rest.denominator();
        String exact = left.signed() ? "(" + left.over(common) + " - " + rest.text() + ")" : left.over(common);
        return new Term("(" + exact + " / " + right.over(common) + ")", 1, left.signed());
    }

    private Term remainder(Term left, Term right) {
        if (!right.text().matches("[1-9]\\d*")) {
            guards.add("(" + right.text() + " > 0)");
        }
        long common = common(left, right);
        String divisor = right.over(common);
        String rest = "(" + left.over(common) + " % " + divisor + ")";
        return new Term(left.signed() ? "((" + rest + " + " + divisor + ") % " + divisor + ")" : rest, common, false);
    }

    private static Term sum(Term left, String sign, Term right) {
        long common = common(left, right);
        return new Term(
                "(" + left.over(common) + " " + sign + " " + right.over(common) + ")",
                common,
                sign.equals("-") || left.signed() || right.signed());
    }

    private static Term product(Term left, Term right) {
        return new Term(
                "(" + left.text() + " * " + right.text() + ")",
                Math.multiplyExact(left.denominator(), right.denominator()),
                left.signed() || right.signed());
    }

    private static Term choose(String condition, Term one, Term other) {
        long common = common(one, other);
        return new Term(
                "(" + condition + " ? " + one.over(common) + " : " + other.over(common) + ")",
                common,
                one.signed() || other.signed());
    }

    private static String compare(Term left, String symbol, Term right) {
        long common = common(left, right);
        return "(" + left.over(common) + " " + symbol + " " + right.over(common) + ")";
    }

    private static long common(Term one, Term other) {
        return one.denominator() == other.denominator()
                ? one.denominator()
                : Math.multiplyExact(one.denominator(), other.denominator());
    }

    private static Term constant(long value) {
        return new Term(value < 0 ? "(" + value + ")" : Long.toString(value), 1, value < 0);
    }

    private static long positiveConstant(Term term) {
        require(term.text().matches("[1-9]\\d*"));
        return Long.parseLong(term.text());
    }

    /** Joins with {@code &&} or {@code ||}, leaving out what makes no difference. */
    private static String join(boolean all, List<String> parts) {
        String neutral = all ? "1" : "0";
        List<String> needed =
                parts.stream().filter(part -> !part.equals(neutral)).toList();
        return needed.size() > 1
                ? "(" + String.join(all ? " && " : " || ", needed) + ")"
                : needed.isEmpty() ? neutral : needed.get(0);
    }

    private boolean isConstant(Node node) {
        BitSet slots = new BitSet();
        node.survey(slots);
        return slots.stream().noneMatch(variables::containsKey);
    }

    private Datum value(Node node) {
        try {
            values.begin(0);
            return node.evaluate(values);
        } catch (ExpressionException e) {
            throw new Untranslatable();
        }
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw new Untranslatable();
        }
    }
}
