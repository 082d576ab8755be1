package dev.warptune.common.expression;

import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/** The binary operators, and which kinds of operand each takes. */
enum Operator {
    OR("|", 0),
    XOR("^", 1),
    AND("&", 2),
    SHIFT_LEFT("<<", 3),
    SHIFT_RIGHT(">>", 3),
    ADD("+", 4),
    SUBTRACT("-", 4),
    MULTIPLY("*", 5),
    DIVIDE("/", 5),
    FLOOR_DIVIDE("//", 5),
    MODULO("%", 5),
    POWER("**", 6);

    private static final int MAX_EXACT_EXPONENT = 1_000;
    private static final int EXACT_POWER_STEPS = 200;

    private final String symbol;
    private final int precedence;

    Operator(String symbol, int precedence) {
        this.symbol = symbol;
        this.precedence = precedence;
    }

    String symbol() {
        return symbol;
    }

    static @Nullable Operator written(String text) {
        for (Operator operator : values()) {
            if (operator.symbol.equals(text)) {
                return operator;
            }
        }
        return null;
    }

    int precedence() {
        return precedence;
    }

    Datum apply(Datum left, Datum right, Bindings bindings) throws ExpressionException {
        if (left instanceof Datum.Int a && right instanceof Datum.Int b && b.value() > 0) {
            // The usual case comes first, since Java 17 is slow to test for one interface after another.
            return Integers.apply(this, a, b, bindings);
        } else if (left instanceof Datum.Numeric a && right instanceof Datum.Numeric b) {
            if ((this == DIVIDE || this == FLOOR_DIVIDE || this == MODULO) && !b.truth()) {
                throw new ExpressionException("division by zero");
            } else if (a instanceof Datum.Whole x && b instanceof Datum.Whole y && (this != POWER || y.real() >= 0)) {
                return Integers.apply(this, x, y, bindings);
            } else if (precedence >= ADD.precedence) {
                return new Datum.Real(onReals(a.real(), b.real(), bindings));
            }
        } else if (this == ADD && Sequences.joinable(left, right)) {
            return Sequences.join(left, right, bindings);
        } else if (this == MULTIPLY && Sequences.joinable(left, left) && right instanceof Datum.Whole times) {
            return Sequences.repeat(left, times, bindings);
        } else if (this == MULTIPLY && Sequences.joinable(right, right) && left instanceof Datum.Whole times) {
            return Sequences.repeat(right, times, bindings);
        }
        throw new ExpressionException("'" + symbol + "' does not apply to " + left.type() + " and " + right.type());
    }

    private double onReals(double a, double b, Bindings bindings) throws ExpressionException {
        return switch (this) {
            case ADD -> a + b;
            case SUBTRACT -> a - b;
            case MULTIPLY -> a * b;
            case DIVIDE -> a / b;
            case FLOOR_DIVIDE -> floorDivide(a, b);
            case MODULO -> modulo(a, b);
            default -> power(a, b, bindings);
        };
    }

    /** The result has the divisor's sign. */
    private static double modulo(double a, double b) {
        double remainder = a % b;
        if (remainder == 0) {
            return Math.copySign(0, b);
        }
        return (remainder < 0) == (b < 0) ? remainder : remainder + b;
    }

    /** Uses the exact remainder, so 1 // 0.1 is 9 although 1 / 0.1 rounds to 10. */
    private static double floorDivide(double a, double b) {
        double remainder = a % b;
        double quotient = (a - remainder) / b - (remainder != 0 && (remainder < 0) != (b < 0) ? 1 : 0);
        if (quotient == 0) {
            return Math.copySign(0, a / b);
        }
        double floor = Math.floor(quotient);
        return quotient - floor > 0.5 ? floor + 1 : floor;
    }

    private static double power(double a, double b, Bindings bindings) throws ExpressionException {
        if (a == 1 || (a == -1 && Double.isInfinite(b))) {
            return 1;
        }
        // StrictMath, so that every machine finds the same variants in a space.
        double result = StrictMath.pow(a, b);
        if (Double.isFinite(result)
                && result != 0
                && b == Math.rint(b)
                && Math.abs(b) <= MAX_EXACT_EXPONENT
                && Double.isFinite(a)) {
            // Python's result is the nearest double, and StrictMath's may be the next one.
            bindings.spend(EXACT_POWER_STEPS);
            return new BigDecimal(a).pow((int) b, MathContext.DECIMAL128).doubleValue();
        } else if (Double.isFinite(result) || !Double.isFinite(a) || !Double.isFinite(b)) {
            return result;
        } else if (a == 0) {
            throw new ExpressionException("division by zero: zero to a negative power");
        }
        throw new ExpressionException(
                Double.isNaN(result) ? "a negative number to a fractional power" : "the power is too large");
    }
}
