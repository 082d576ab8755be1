package dev.warptune.worker.measure;

import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.Formal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Lays a kernel's parameters out as a device takes them. */
final class ParameterPacker {
    private ParameterPacker() {}

    /** @param values the bytes of each argument, by its name: an address, a scalar's bits or a descriptor */
    static long[] of(List<Formal> formals, Map<String, long[]> values) {
        ByteBuffer packed = ByteBuffer.allocate(
                        Long.BYTES * formals.stream().mapToInt(Formal::words).sum())
                .order(ByteOrder.LITTLE_ENDIAN);
        int start = 0;
        for (Formal formal : formals) {
            for (int field = 0; field < formal.arguments().size(); field++) {
                Argument argument = formal.arguments().get(field);
                packed.put(
                        start + formal.offset(field),
                        bytes(Objects.requireNonNull(values.get(argument.name()))),
                        0,
                        argument.passedBytes());
            }
            start += Long.BYTES * formal.words();
        }
        long[] words = new long[packed.capacity() / Long.BYTES];
        packed.asLongBuffer().get(words);
        return words;
    }

    static byte[] bytes(long[] words) {
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * words.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asLongBuffer().put(words);
        return bytes.array();
    }
}
