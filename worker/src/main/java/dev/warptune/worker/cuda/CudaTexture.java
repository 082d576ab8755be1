package dev.warptune.worker.cuda;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.worker.measure.Device;
import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.runner.DeviceFault;
import java.util.Arrays;
import java.util.List;

/**
 * A texture object, over an array's own memory or over a copy in a CUDA array. The calls go through JNA, with each of
 * cuda.h's structs as an array of its words, of which the low half holds the earlier int.
 */
final class CudaTexture implements Device.TextureObject {
    private static final int RESOURCE_WORDS = 18;
    private static final int SAMPLING_INTS = 26;
    private static final int COPY_WORDS = 25;
    private static final long ARRAY_RESOURCE = 0;
    private static final long LINEAR_RESOURCE = 2;
    private static final long DEVICE_MEMORY = 2;
    private static final long ARRAY_MEMORY = 3;
    private static final int READ_AS_INTEGER = 1;
    private static final int NORMALIZED_COORDINATES = 2;

    static {
        Native.register(CudaTexture.class, NativeLibrary.getInstance("libcuda.so.1"));
    }

    private final Argument.Texture texture;
    private final Device.Span source;
    private final long[] array = {0};
    private final long[] handle = {0};

    CudaTexture(Argument.Texture texture, Device.Span source, StatusHandler verdict) throws Failure, DeviceFault {
        this.texture = texture;
        this.source = source;
        long texel = format(texture.type()) | (long) texture.lanes() << Integer.SIZE;
        if (!texture.shape().isEmpty()) {
            verdict.accept(cuArray3DCreate_v2(array, new long[] {extent(0), extent(1), extent(2), texel, 0}));
        }
        long[] resource = texture.shape().isEmpty()
                ? new long[] {LINEAR_RESOURCE, source.address(), texel, source.bytes()}
                : new long[] {ARRAY_RESOURCE, array[0]};
        try {
            verdict.accept(cuTexObjectCreate(handle, Arrays.copyOf(resource, RESOURCE_WORDS), sampling(), 0));
        } catch (Failure failure) {
            close();
            throw failure;
        }
    }

    @Override
    public long handle() {
        return handle[0];
    }

    @Override
    public void refresh() throws Failure, DeviceFault {
        if (array[0] == 0) {
            return;
        }
        long rowBytes = extent(0) * texture.lanes() * texture.type().bytes();
        long rows = Math.max(1, extent(1));
        // A CUDA_MEMCPY3D: eleven words for the source, as many for the destination, and the extent.
        long[] copy = new long[COPY_WORDS];
        copy[4] = DEVICE_MEMORY;
        copy[6] = source.address();
        copy[9] = rowBytes;
        copy[10] = rows;
        copy[15] = ARRAY_MEMORY;
        copy[18] = array[0];
        copy[22] = rowBytes;
        copy[23] = rows;
        copy[24] = Math.max(1, extent(2));
        Driver.check(cuMemcpy3DAsync_v2(copy, 0));
    }

    /** These calls fail only in a broken context, which the next call will report. */
    @Override
    public void close() {
        if (handle[0] != 0) {
            cuTexObjectDestroy(handle[0]);
        }
        if (array[0] != 0) {
            cuArrayDestroy(array[0]);
        }
    }

    /** The width, height or depth; 0 for a dimension that the texture lacks. */
    private long extent(int axis) {
        List<Long> shape = texture.shape();
        return axis < shape.size() ? shape.get(shape.size() - 1 - axis) : 0;
    }

    /** A CUDA_TEXTURE_DESC: three address modes, the filter, the flags, and what only mipmaps and borders need. */
    private int[] sampling() {
        int edge = switch (texture.edge()) {
            case WRAP -> 0;
            case CLAMP -> 1;
            case MIRROR -> 2;
            case BORDER -> 3;
        };
        int flags = (texture.readsFloats() || texture.type().floating() ? 0 : READ_AS_INTEGER)
                | (texture.normalized() ? NORMALIZED_COORDINATES : 0);
        return Arrays.copyOf(new int[] {edge, edge, edge, texture.interpolates() ? 1 : 0, flags}, SAMPLING_INTS);
    }

    /** As in CUarray_format. */
    private static long format(ElementType type) {
        return switch (type) {
            case UINT8 -> 0x01;
            case UINT16 -> 0x02;
            case UINT32 -> 0x03;
            case INT8 -> 0x08;
            case INT16 -> 0x09;
            case INT32 -> 0x0a;
            case FLOAT16 -> 0x10;
            case FLOAT32 -> 0x20;
            default -> throw new IllegalArgumentException("no texture holds " + type);
        };
    }

    private static native int cuArray3DCreate_v2(long[] array, long[] descriptor);

    private static native int cuArrayDestroy(long array);

    private static native int cuMemcpy3DAsync_v2(long[] copy, long stream);

    private static native int cuTexObjectCreate(long[] handle, long[] resource, int[] sampling, long view);

    private static native int cuTexObjectDestroy(long handle);
}
