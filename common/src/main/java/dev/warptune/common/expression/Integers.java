package dev.warptune.common.expression;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Integer arithmetic that never wraps. Divisors are not zero and exponents not negative. */
final class Integers {
    /** Far wider than any C type, yet narrow enough to convert to a double without overflow. */
    private static final int MAX_BITS = 512;

    /** The steps charged for an operation on BigInteger, which is slower than one on long. */
    private static final int BIG_STEPS = 10;

    private Integers() {}

    static Datum.Whole of(BigInteger value) throws ExpressionException {
        requireBits(value.bitLength());
        return value.bitLength() < Long.SIZE ? new Datum.Int(value.longValue()) : new Datum.Big(value);
    }

    static Datum apply(Operator operator, Datum.Whole left, Datum.Whole right, Bindings bindings)
            throws ExpressionException {
        if (left instanceof Datum.Int a && right instanceof Datum.Int b) {
            Datum result = onSmall(operator, a.value(), b.value());
            if (result != null) {
                return result;
            }
        }
        bindings.spend(BIG_STEPS);
        Datum result = onBig(operator, left.big(), right.big());
        boolean logical = operator == Operator.AND || operator == Operator.OR || operator == Operator.XOR;
        return logical && left instanceof Datum.Bool && right instanceof Datum.Bool
                ? Datum.Bool.of(result.truth())
                : result;
    }

    /** Null where a long might overflow. */
    private static @Nullable Datum onSmall(Operator operator, long a, long b) {
        if (a != (int) a || b != (int) b) {
            return null;
        }
        return switch (operator) {
            case OR -> new Datum.Int(a | b);
            case XOR -> new Datum.Int(a ^ b);
            case AND -> new Datum.Int(a & b);
            case ADD -> new Datum.Int(a + b);
            case SUBTRACT -> new Datum.Int(a - b);
            case MULTIPLY -> new Datum.Int(a * b);
            case DIVIDE -> new Datum.Real((double) a / (double) b);
            case FLOOR_DIVIDE -> new Datum.Int(Math.floorDiv(a, b));
            case MODULO -> new Datum.Int(Math.floorMod(a, b));
            case SHIFT_LEFT, SHIFT_RIGHT, POWER -> null;
        };
    }

    private static Datum onBig(Operator operator, BigInteger a, BigInteger b) throws ExpressionException {
        return switch (operator) {
            case OR -> of(a.or(b));
            case XOR -> of(a.xor(b));
            case AND -> of(a.and(b));
            case ADD -> of(a.add(b));
            case SUBTRACT -> of(a.subtract(b));
            case MULTIPLY -> of(a.multiply(b));
            case DIVIDE -> new Datum.Real(divide(a, b));
            case FLOOR_DIVIDE -> of(a.subtract(modulo(a, b)).divide(b));
            case MODULO -> of(modulo(a, b));
            case SHIFT_LEFT -> of(a.shiftLeft(shift(b)));
            case SHIFT_RIGHT -> of(a.shiftRight(shift(b)));
            case POWER -> of(power(a, b));
        };
    }

    private static BigInteger modulo(BigInteger a, BigInteger b) {
        BigInteger remainder = a.remainder(b);
        return remainder.signum() == -b.signum() ? remainder.add(b) : remainder;
    }

    /** Rounds only once: the quotient has extra bits, and the lowest records whether there was a remainder. */
    private static double divide(BigInteger a, BigInteger b) {
        int scale = b.bitLength() + Long.SIZE;
        BigInteger[] parts = a.abs().shiftLeft(scale).divideAndRemainder(b.abs());
        BigInteger quotient = parts[1].signum() == 0 ? parts[0] : parts[0].setBit(0);
        double magnitude = Math.scalb(quotient.doubleValue(), -scale);
        return (a.signum() < 0) == (b.signum() < 0) ? magnitude : -magnitude;
    }

    private static int shift(BigInteger count) throws ExpressionException {
        if (count.signum() < 0) {
            throw new ExpressionException("a shift by a negative count");
        }
        return capped(count);
    }

    private static BigInteger power(BigInteger base, BigInteger exponent) throws ExpressionException {
        int bits = base.abs().bitLength();
        if (bits <= 1 && exponent.signum() > 0) {
            return exponent.testBit(0) ? base : base.abs();
        }
        requireBits((long) (bits - 1) * capped(exponent));
        return base.pow(capped(exponent));
    }

    /** Any larger count has the same effect: a result past the limit, or every bit shifted out. */
    private static int capped(BigInteger count) {
        return count.min(BigInteger.valueOf(MAX_BITS + 1)).intValue();
    }

    private static void requireBits(long bits) throws ExpressionException {
        if (bits > MAX_BITS) {
            throw new ExpressionException("an integer is larger than the limit of " + MAX_BITS + " bits");
        }
    }
}
