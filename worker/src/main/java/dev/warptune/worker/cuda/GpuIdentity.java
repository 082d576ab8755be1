package dev.warptune.worker.cuda;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.UUID;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUresult;
import jcuda.driver.CUuuid;
import jcuda.driver.JCudaDriver;

/**
 * Which GPU, or which MIG slice of one, a CUDA device is.
 *
 * @param model always says so if it is a slice, so that its times are never taken for the whole GPU's
 * @param uuid the slice's, or else the GPU's
 * @param boardUuid the whole GPU's
 */
record GpuIdentity(String model, String uuid, String boardUuid) {
    static GpuIdentity of(int ordinal) {
        byte[] name = new byte[256];
        JCudaDriver.cuDeviceGetName(name, name.length, Driver.device(ordinal));
        String model = Native.toString(name);
        CUuuid bytes = new CUuuid();
        JCudaDriver.cuDeviceGetUuid(bytes, Driver.device(ordinal));
        UUID board = parse(bytes.bytes);
        UUID own = sliceAwareUuid(ordinal).orElse(board);
        if (own.equals(board)) {
            return new GpuIdentity(model, "GPU-" + board, "GPU-" + board);
        }
        String slice = model.contains(" MIG ")
                ? model
                : model + " MIG "
                        + Driver.attribute(ordinal, CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)
                        + " SMs";
        return new GpuIdentity(slice, "MIG-" + own, "GPU-" + board);
    }

    /** JCuda has only the first version of this call, which gives every slice its board's UUID. */
    private static Optional<UUID> sliceAwareUuid(int ordinal) {
        int[] device = {0};
        byte[] uuid = new byte[16];
        try {
            NativeLibrary driver = NativeLibrary.getInstance("libcuda.so.1");
            boolean known =
                    driver.getFunction("cuDeviceGet").invokeInt(new Object[] {device, ordinal}) == CUresult.CUDA_SUCCESS
                            && driver.getFunction("cuDeviceGetUuid_v2").invokeInt(new Object[] {uuid, device[0]})
                                    == CUresult.CUDA_SUCCESS;
            return known ? Optional.of(parse(uuid)) : Optional.empty();
        } catch (UnsatisfiedLinkError absent) {
            return Optional.empty();
        }
    }

    private static UUID parse(byte[] bytes) {
        ByteBuffer halves = ByteBuffer.wrap(bytes);
        return new UUID(halves.getLong(), halves.getLong());
    }
}
