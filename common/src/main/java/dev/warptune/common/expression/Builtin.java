package dev.warptune.common.expression;

import dev.warptune.common.problem.Spelling;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Every function that an expression can call. */
enum Builtin {
    ABS(1, 1),
    ALL(1, 1),
    ANY(1, 1),
    BOOL(1, 1),
    CEIL(1, 1),
    CEIL_DIV(2, 2),
    FLOAT(1, 1),
    FLOOR(1, 1),
    INT(1, 1),
    LEN(1, 1),
    LIST(1, 1),
    LOG2(1, 1),
    MAX(1, Integer.MAX_VALUE),
    MIN(1, Integer.MAX_VALUE),
    POW(2, 2),
    RANGE(1, 3),
    ROUND(1, 1),
    SQRT(1, 1),
    SUM(1, 1);

    private final int fewest;
    private final int most;

    Builtin(int fewest, int most) {
        this.fewest = fewest;
        this.most = most;
    }

    static Builtin named(String name) throws ExpressionException {
        List<String> known = new ArrayList<>();
        for (Builtin function : values()) {
            if (function.toString().equals(name)) {
                return function;
            }
            known.add(function.toString());
        }
        throw new ExpressionException("unknown function '" + name + "'" + Spelling.advice(name, known));
    }

    void requireArity(int count) throws ExpressionException {
        if (count < fewest || count > most) {
            String wanted = count < fewest ? "at least " + fewest : "at most " + most;
            throw new ExpressionException(
                    this + " is given " + count + " arguments but takes " + (fewest == most ? most : wanted));
        }
    }

    Datum apply(List<Datum> arguments, Bindings bindings) throws ExpressionException {
        Datum first = arguments.get(0);
        return switch (this) {
            case ABS ->
                first instanceof Datum.Whole whole
                        ? Integers.of(whole.big().abs())
                        : new Datum.Real(Math.abs(real(first)));
            case ALL ->
                Datum.Bool.of(Sequences.allItems(first, bindings).stream().allMatch(Datum::truth));
            case ANY ->
                Datum.Bool.of(Sequences.allItems(first, bindings).stream().anyMatch(Datum::truth));
            case BOOL -> Datum.Bool.of(first.truth());
            case CEIL -> rounded(first, Math.ceil(real(first)));
            case CEIL_DIV -> ceilDiv(first, arguments.get(1), bindings);
            case FLOAT -> new Datum.Real(real(first));
            case FLOOR -> rounded(first, Math.floor(real(first)));
            case INT -> rounded(first, real(first));
            case LEN -> new Datum.Int(Sequences.items(first, bindings).size());
            case LIST -> new Datum.Sequence(Datum.Sequence.Kind.LIST, List.copyOf(Sequences.allItems(first, bindings)));
            case LOG2 -> new Datum.Real(log2(real(first)));
            case MAX -> extreme(ComparisonOperator.GREATER, arguments, bindings);
            case MIN -> extreme(ComparisonOperator.LESS, arguments, bindings);
            case POW -> Operator.POWER.apply(first, arguments.get(1), bindings);
            case RANGE -> range(arguments);
            case ROUND -> rounded(first, Math.rint(real(first)));
            case SQRT -> new Datum.Real(sqrt(real(first)));
            case SUM -> sum(first, bindings);
        };
    }

    private double real(Datum argument) throws ExpressionException {
        if (argument instanceof Datum.Numeric number) {
            return number.real();
        }
        throw new ExpressionException(this + " takes a number, not " + argument.type());
    }

    private static Datum rounded(Datum argument, double value) throws ExpressionException {
        if (argument instanceof Datum.Whole whole) {
            return Integers.of(whole.big());
        } else if (!Double.isFinite(value)) {
            throw new ExpressionException(value + " cannot be made an integer");
        }
        return Integers.of(new BigDecimal(value).toBigInteger());
    }

    /** {@code int(-(-a // b))}: an integer even for floats, so that it can count blocks. */
    private Datum ceilDiv(Datum a, Datum b, Bindings bindings) throws ExpressionException {
        Datum zero = new Datum.Int(0);
        real(a);
        real(b);
        Datum floor = Operator.FLOOR_DIVIDE.apply(Operator.SUBTRACT.apply(zero, a, bindings), b, bindings);
        Datum ceiling = Operator.SUBTRACT.apply(zero, floor, bindings);
        return ceiling instanceof Datum.Real real ? rounded(real, real.value()) : ceiling;
    }

    /** Exact for powers of two, where a quotient of logarithms is not. */
    private static double log2(double value) throws ExpressionException {
        if (value <= 0) {
            throw new ExpressionException("log2 of a number that is not positive");
        }
        int exponent = Math.getExponent(value);
        return exponent + StrictMath.log(Math.scalb(value, -exponent)) / StrictMath.log(2);
    }

    private static double sqrt(double value) throws ExpressionException {
        if (value < 0) {
            throw new ExpressionException("sqrt of a negative number");
        }
        return Math.sqrt(value);
    }

    private Datum extreme(ComparisonOperator beats, List<Datum> arguments, Bindings bindings)
            throws ExpressionException {
        List<Datum> items = arguments.size() == 1 ? Sequences.allItems(arguments.get(0), bindings) : arguments;
        if (items.isEmpty()) {
            throw new ExpressionException(this + " of no items");
        }
        Datum best = items.get(0);
        for (Datum item : items.subList(1, items.size())) {
            best = beats.holds(item, best, bindings) ? item : best;
        }
        return best;
    }

    private static Datum range(List<Datum> arguments) throws ExpressionException {
        BigInteger[] bounds = {BigInteger.ZERO, BigInteger.ZERO, BigInteger.ONE};
        int next = arguments.size() == 1 ? 1 : 0;
        for (Datum argument : arguments) {
            if (!(argument instanceof Datum.Whole whole)) {
                throw new ExpressionException(
                        "range takes integers, not the " + argument.type() + " " + argument + "; use // or int()");
            }
            bounds[next++] = whole.big();
        }
        return Sequences.range(bounds[0], bounds[1], bounds[2]);
    }

    private static Datum sum(Datum iterable, Bindings bindings) throws ExpressionException {
        Datum total = new Datum.Int(0);
        for (Datum item : Sequences.allItems(iterable, bindings)) {
            total = Operator.ADD.apply(total, item, bindings);
        }
        return total;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
