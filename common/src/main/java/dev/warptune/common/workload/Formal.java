package dev.warptune.common.workload;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of the kernel's parameters, as a workload supplies it.
 *
 * @param arguments a single one, or the fields of the struct
 */
public record Formal(List<Argument> arguments, @Nullable Struct struct) {
    public String name() {
        return struct == null ? arguments.get(0).name() : struct.name();
    }

    public int bytes() {
        return struct == null ? arguments.get(0).passedBytes() : struct.bytes();
    }

    /** The 8-byte words that this parameter takes. Each parameter starts a new word when it is passed to a device. */
    public int words() {
        return (bytes() + Long.BYTES - 1) / Long.BYTES;
    }

    public int offset(int field) {
        return struct == null ? 0 : struct.offsets().get(field);
    }
}
