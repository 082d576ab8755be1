package dev.warptune.worker.inputs;

import dev.warptune.common.content.Hash;
import dev.warptune.common.statistics.SplitMix64;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Fill;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;

/** The bytes of one array, handed out from the first to the last. */
public interface Contents extends AutoCloseable {
    /** Fills the whole chunk, whose size is a multiple of the element's. */
    void next(ByteBuffer chunk) throws IOException;

    @Override
    default void close() throws IOException {}

    /**
     * @param salt 0 for the campaign's own inputs; any other value gives fresh random ones
     * @param files where a blob is
     */
    static Contents of(Argument.Array array, long salt, Function<Hash, Path> files) throws IOException {
        ElementType type = array.type();
        if (array.fill() instanceof Fill.File file) {
            return read(files.apply(file.npy()));
        } else if (array.fill() instanceof Fill.Random random) {
            return new Computed(type, RandomElements.of(array, random, salt));
        } else if (array.fill() instanceof Fill.Normal normal) {
            return new Computed(type, Normal.of(type, normal, salt)::element);
        } else if (array.fill() instanceof Fill.Index) {
            return new Computed(
                    type,
                    type.floating() ? index -> Elements.round(type, (double) index) : LongUnaryOperator.identity());
        }
        return new Computed(type, index -> 0);
    }

    /** Writes the elements of an array whose fill is not a file. */
    static void write(Argument.Array array, long salt, OutputStream to) throws IOException {
        ByteBuffer chunk = ByteBuffer.allocate((int) Math.min(array.bytes(), 8 << 20));
        try (Contents contents = of(array, salt, file -> {
            throw new IllegalArgumentException("a file fills " + array.name());
        })) {
            for (long left = array.bytes(); left > 0; left -= chunk.limit()) {
                contents.next(chunk.limit((int) Math.min(chunk.capacity(), left)));
                to.write(chunk.array(), 0, chunk.limit());
            }
        }
    }

    static Contents read(Path npy) throws IOException {
        return new Stored(npy);
    }

    /**
     * The contents of an array's guard zones. They differ between arrays, so that a copy that overruns is detected. As
     * floating-point numbers they are small and finite, so that adding to them changes them.
     */
    static Contents guard(Argument.Array array) {
        long seed = SplitMix64.mix(array.name().hashCode());
        int lowest = array.type().floating() ? 0x30 : 0x80;
        int choices = array.type().floating() ? 12 : 0x7f;
        return new Computed(ElementType.UINT8, index -> lowest + (SplitMix64.mix(seed + index) >>> 1) % choices);
    }
}
