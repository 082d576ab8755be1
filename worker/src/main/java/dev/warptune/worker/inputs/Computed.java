package dev.warptune.worker.inputs;

import dev.warptune.common.workload.ElementType;
import java.nio.ByteBuffer;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/** Contents in which each element is a function of its index, computed on all processors. */
final class Computed implements Contents {
    private static final int PART = 1 << 15;

    private final int width;
    private final LongUnaryOperator element;
    private long done;

    Computed(ElementType type, LongUnaryOperator element) {
        width = type.bytes();
        this.element = element;
    }

    @Override
    public void next(ByteBuffer chunk) {
        int count = chunk.remaining() / width;
        long first = done;
        IntStream.range(0, (count + PART - 1) / PART).parallel().forEach(part -> {
            int start = part * PART;
            chunk.put(start * width, bytes(first + start, Math.min(PART, count - start)));
        });
        done += count;
    }

    private byte[] bytes(long first, int count) {
        byte[] bytes = new byte[count * width];
        for (int i = 0, at = 0; i < count; i++) {
            long bits = element.applyAsLong(first + i);
            for (int end = at + width; at < end; at++, bits >>>= 8) {
                bytes[at] = (byte) bits;
            }
        }
        return bytes;
    }
}
