package dev.warptune.worker.inputs;

import dev.warptune.common.workload.ElementType;
import java.math.BigDecimal;

/** Converts between numbers and the bits of one element, which are the low bits of a long. */
public final class Elements {
    private Elements() {}

    public static long bits(ElementType type, BigDecimal value) {
        return type.floating() ? round(type, value.doubleValue()) : value.longValue();
    }

    /** The number that elements.h uses for this kind of element. */
    public static int kind(ElementType type) {
        return switch (type) {
            case FLOAT16 -> 2;
            case BFLOAT16 -> 3;
            case FLOAT32 -> 4;
            case FLOAT64 -> 5;
            default -> type.unsigned() ? 1 : 0;
        };
    }

    public static String show(ElementType type, long bits) {
        int spare = Long.SIZE - 8 * type.bytes();
        return switch (type) {
            case FLOAT64 -> Double.toString(floatValue(type, bits));
            case FLOAT32, BFLOAT16, FLOAT16 -> Float.toString((float) floatValue(type, bits));
            default ->
                type.unsigned()
                        ? Long.toUnsignedString(bits << spare >>> spare)
                        : Long.toString(bits << spare >> spare);
        };
    }

    public static double floatValue(ElementType type, long bits) {
        return switch (type) {
            case FLOAT64 -> Double.longBitsToDouble(bits);
            case FLOAT32 -> Float.intBitsToFloat((int) bits);
            case BFLOAT16 -> Float.intBitsToFloat((int) bits << 16);
            case FLOAT16 -> halfValue((int) bits);
            default -> throw new IllegalArgumentException(type + " is not a floating-point type");
        };
    }

    /** The nearest value of a floating-point type, ties to even. */
    static long round(ElementType type, double value) {
        return switch (type) {
            case FLOAT64 -> Double.doubleToRawLongBits(value);
            case FLOAT32 -> Float.floatToRawIntBits((float) value);
            case BFLOAT16 -> narrow(value, 7, 127);
            case FLOAT16 -> narrow(value, 10, 15);
            default -> throw new IllegalArgumentException(type + " is not a floating-point type");
        };
    }

    private static long narrow(double value, int fractionBits, int bias) {
        int exponent = Math.max(Math.getExponent(value), 1 - bias);
        long significand = (long) Math.rint(Math.scalb(Math.abs(value), fractionBits - exponent));
        // The significand's leading bit, and any carry from rounding, add to the exponent.
        long magnitude = ((long) (exponent + bias - 1) << fractionBits) + significand;
        long infinity = (2L * bias + 1) << fractionBits;
        return (Double.doubleToRawLongBits(value) >>> 63 << 15) | Math.min(magnitude, infinity);
    }

    private static float halfValue(int bits) {
        int exponent = (bits >> 10) & 31;
        int fraction = bits & 1023;
        float magnitude = exponent == 31
                ? (fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN)
                : Math.scalb((float) (exponent == 0 ? fraction : fraction + 1024), Math.max(exponent, 1) - 25);
        return (bits & 0x8000) == 0 ? magnitude : -magnitude;
    }
}
