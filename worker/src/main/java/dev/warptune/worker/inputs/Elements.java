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
            case FLOAT8_E4M3 -> 6;
            case FLOAT8_E5M2 -> 7;
            default -> type.unsigned() ? 1 : 0;
        };
    }

    public static String show(ElementType type, long bits) {
        int spare = Long.SIZE - 8 * type.bytes();
        return switch (type) {
            case FLOAT64 -> Double.toString(floatValue(type, bits));
            case FLOAT32, BFLOAT16, FLOAT16, FLOAT8_E4M3, FLOAT8_E5M2 -> Float.toString((float) floatValue(type, bits));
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
            case FLOAT8_E5M2 -> halfValue((int) bits << 8);
            case FLOAT8_E4M3 ->
                (bits & 127) == 127 ? Double.NaN : 256 * halfValue((int) ((bits & 128) << 8 | (bits & 127) << 7));
            default -> throw new IllegalArgumentException(type + " is not a floating-point type");
        };
    }

    /** The nearest value of a floating-point type, ties to even. Those of eight bits saturate, as CUDA's do. */
    static long round(ElementType type, double value) {
        return switch (type) {
            case FLOAT64 -> Double.doubleToRawLongBits(value);
            case FLOAT32 -> Float.floatToRawIntBits((float) value);
            case BFLOAT16 -> narrow(value, 7, 127, 0x7f80, type);
            case FLOAT16 -> narrow(value, 10, 15, 0x7c00, type);
            case FLOAT8_E4M3 -> narrow(value, 3, 7, 0x7e, type);
            case FLOAT8_E5M2 -> narrow(value, 2, 15, 0x7b, type);
            default -> throw new IllegalArgumentException(type + " is not a floating-point type");
        };
    }

    /** @param overflow the bits for a magnitude beyond the type */
    private static long narrow(double value, int fractionBits, int bias, long overflow, ElementType type) {
        int exponent = Math.max(Math.getExponent(value), 1 - bias);
        long significand = (long) Math.rint(Math.scalb(Math.abs(value), fractionBits - exponent));
        // The significand's leading bit, and any carry from rounding, add to the exponent.
        long magnitude = ((long) (exponent + bias - 1) << fractionBits) + significand;
        return (Double.doubleToRawLongBits(value) >>> 63 << (8 * type.bytes() - 1)) | Math.min(magnitude, overflow);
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
