package dev.warptune.worker.cuda;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.TensorLayout;
import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.runner.DeviceFault;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Encodes tensor maps. JCuda lacks the call. */
final class TensorMaps {
    private static final int NO_INTERLEAVE = 0;

    static {
        Native.register(TensorMaps.class, NativeLibrary.getInstance("libcuda.so.1"));
    }

    private TensorMaps() {}

    static long[] encode(Argument.TensorMap map, TensorLayout layout, long address, StatusHandler verdict)
            throws Failure, DeviceFault {
        int[] everyElement = new int[map.rank()];
        Arrays.fill(everyElement, 1);
        try (Memory memory = new Memory(2 * Argument.TensorMap.BYTES)) {
            Memory descriptor = memory.align(Argument.TensorMap.BYTES);
            verdict.accept(cuTensorMapEncodeTiled(
                    Pointer.nativeValue(descriptor),
                    dataType(map.type()),
                    map.rank(),
                    address,
                    innermostFirst(layout.shape()).toArray(),
                    // The driver wants an array even for a map of one dimension, which has no stride.
                    LongStream.concat(
                                    innermostFirst(layout.strides())
                                            .map(stride -> stride * map.type().bytes()),
                                    LongStream.of(0))
                            .toArray(),
                    innermostFirst(layout.box()).mapToInt(Math::toIntExact).toArray(),
                    everyElement,
                    NO_INTERLEAVE,
                    List.of(0L, 32L, 64L, 128L).indexOf(layout.swizzleBytes()),
                    List.of(0L, 64L, 128L, 256L).indexOf(layout.promotionBytes()),
                    map.nanOutside() ? 1 : 0));
            return descriptor.getLongArray(0, Argument.TensorMap.BYTES / Long.BYTES);
        }
    }

    private static LongStream innermostFirst(List<Long> values) {
        return IntStream.range(0, values.size()).mapToLong(i -> values.get(values.size() - 1 - i));
    }

    /** As in CUtensorMapDataType. A type that it lacks is copied as an unsigned integer of its width. */
    private static int dataType(ElementType type) {
        return switch (type) {
            case INT8, UINT8, FLOAT8_E4M3, FLOAT8_E5M2 -> 0;
            case INT16, UINT16 -> 1;
            case UINT32 -> 2;
            case INT32 -> 3;
            case UINT64 -> 4;
            case INT64 -> 5;
            case FLOAT16 -> 6;
            case FLOAT32 -> 7;
            case FLOAT64 -> 8;
            case BFLOAT16 -> 9;
        };
    }

    private static native int cuTensorMapEncodeTiled(
            long map,
            int type,
            int rank,
            long address,
            long[] shape,
            long[] strides,
            int[] box,
            int[] elementStrides,
            int interleave,
            int swizzle,
            int promotion,
            int fill);
}
