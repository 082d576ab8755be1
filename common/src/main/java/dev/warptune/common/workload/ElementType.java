package dev.warptune.common.workload;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

public enum ElementType {
    INT8(1),
    INT16(2),
    INT32(4),
    INT64(8),
    UINT8(1),
    UINT16(2),
    UINT32(4),
    UINT64(8),
    FLOAT16(2),
    BFLOAT16(2),
    FLOAT32(4),
    FLOAT64(8),
    /** As CUDA's {@code __nv_fp8_e4m3}: it has no infinity, and reaches 448. */
    FLOAT8_E4M3(1),
    FLOAT8_E5M2(1);

    private final int bytes;

    ElementType(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }

    public boolean floating() {
        return this == FLOAT16 || this == BFLOAT16 || this == FLOAT32 || this == FLOAT64 || eightBitFloat();
    }

    public boolean eightBitFloat() {
        return this == FLOAT8_E4M3 || this == FLOAT8_E5M2;
    }

    /** The largest finite value of a floating-point type. */
    public double largestFloat() {
        return switch (this) {
            case FLOAT8_E4M3 -> 448;
            case FLOAT8_E5M2 -> 57_344;
            case FLOAT16 -> 65_504;
            case BFLOAT16 -> 0x1.fep127;
            // FLT_MAX as it is usually printed, which is a little above it and rounds to it.
            case FLOAT32 -> 3.4028235e38;
            default -> Double.MAX_VALUE;
        };
    }

    public boolean unsigned() {
        return this == UINT8 || this == UINT16 || this == UINT32 || this == UINT64;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
