package dev.warptune.common.campaign.document;

import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.expression.Expression;
import dev.warptune.common.expression.ExpressionException;
import dev.warptune.common.workload.ElementType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Converts numbers to types. A float that is whole, such as {@code 1e6} or {@code n / 2}, counts as an integer. */
public final class Numbers {
    private Numbers() {}

    public static OptionalLong whole(Datum datum) {
        if (datum instanceof Datum.Int whole) {
            return OptionalLong.of(whole.value());
        }
        Optional<BigDecimal> number = within(ElementType.INT64, datum);
        return number.isPresent() ? OptionalLong.of(number.get().longValue()) : OptionalLong.empty();
    }

    /** The value of an expression that uses no names, if the text is one. */
    public static Optional<Datum> parse(String text) {
        try {
            return Optional.of(Expression.compile(text, List.of()).evaluate(new Bindings(0)));
        } catch (ExpressionException e) {
            return Optional.empty();
        }
    }

    public static OptionalLong parseWhole(String text) {
        return parse(text).map(Numbers::whole).orElse(OptionalLong.empty());
    }

    /** Empty unless the type holds the number: exactly for integers, and without overflow for floats. */
    public static Optional<BigDecimal> within(ElementType type, Datum datum) {
        Optional<BigDecimal> number = datum.number();
        if (number.isEmpty()) {
            return number;
        } else if (type.floating()) {
            return Math.abs(number.get().doubleValue()) <= type.largestFloat() ? number : Optional.empty();
        }
        BigInteger whole = number.get().toBigInteger();
        boolean fits = number.get().scale() <= 0
                && whole.bitLength() <= magnitudeBits(type)
                && (whole.signum() >= 0 || !type.unsigned());
        return fits ? number : Optional.empty();
    }

    /** The type must be an integer type. */
    public static BigDecimal lowest(ElementType type) {
        return type.unsigned()
                ? BigDecimal.ZERO
                : highest(type).add(BigDecimal.ONE).negate();
    }

    /** The type must be an integer type. */
    public static BigDecimal highest(ElementType type) {
        return new BigDecimal(BigInteger.ONE.shiftLeft(magnitudeBits(type)).subtract(BigInteger.ONE));
    }

    /** Says why the value does not fit the type, in words that follow "is" in a message. */
    public static String misfit(ElementType type, Datum datum) {
        return datum + ", but " + type + " holds "
                + (type.floating()
                        ? "numbers of magnitude up to " + type.largestFloat()
                        : "whole numbers from " + lowest(type) + " to " + highest(type));
    }

    private static int magnitudeBits(ElementType type) {
        return type.bytes() * Byte.SIZE - (type.unsigned() ? 0 : 1);
    }
}
