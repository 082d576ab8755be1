package dev.warptune.worker.opencl;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import dev.warptune.common.outcome.Status;
import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The part of OpenCL 1.2 that we call. A handle, a {@code size_t} and an unused pointer are each a long. */
final class OpenCl {
    static final int SUCCESS = 0;
    static final int DEVICE_NOT_AVAILABLE = -2;
    static final int MEM_OBJECT_ALLOCATION_FAILURE = -4;
    static final int OUT_OF_RESOURCES = -5;
    static final int OUT_OF_HOST_MEMORY = -6;
    static final int BUILD_PROGRAM_FAILURE = -11;
    static final int MISALIGNED_SUB_BUFFER_OFFSET = -13;
    static final int INVALID_BINARY = -42;
    static final int INVALID_BUILD_OPTIONS = -43;
    static final int INVALID_KERNEL_NAME = -46;
    static final int INVALID_ARG_SIZE = -51;
    static final int INVALID_WORK_GROUP_SIZE = -54;
    static final int INVALID_WORK_ITEM_SIZE = -55;
    static final int INVALID_BUFFER_SIZE = -61;
    static final int INVALID_GLOBAL_WORK_SIZE = -63;

    static final int BLOCKING = 1;

    private static final Map<Integer, String> NAMES = Map.ofEntries(
            Map.entry(DEVICE_NOT_AVAILABLE, "CL_DEVICE_NOT_AVAILABLE"),
            Map.entry(MEM_OBJECT_ALLOCATION_FAILURE, "CL_MEM_OBJECT_ALLOCATION_FAILURE"),
            Map.entry(OUT_OF_RESOURCES, "CL_OUT_OF_RESOURCES"),
            Map.entry(OUT_OF_HOST_MEMORY, "CL_OUT_OF_HOST_MEMORY"),
            Map.entry(BUILD_PROGRAM_FAILURE, "CL_BUILD_PROGRAM_FAILURE"),
            Map.entry(MISALIGNED_SUB_BUFFER_OFFSET, "CL_MISALIGNED_SUB_BUFFER_OFFSET"),
            Map.entry(INVALID_BINARY, "CL_INVALID_BINARY"),
            Map.entry(INVALID_BUILD_OPTIONS, "CL_INVALID_BUILD_OPTIONS"),
            Map.entry(INVALID_ARG_SIZE, "CL_INVALID_ARG_SIZE"),
            Map.entry(INVALID_WORK_GROUP_SIZE, "CL_INVALID_WORK_GROUP_SIZE"),
            Map.entry(INVALID_WORK_ITEM_SIZE, "CL_INVALID_WORK_ITEM_SIZE"),
            Map.entry(INVALID_GLOBAL_WORK_SIZE, "CL_INVALID_GLOBAL_WORK_SIZE"));

    /** One of the clGet...Info functions, with the object and the question filled in. */
    interface Query {
        int ask(long capacity, byte @Nullable [] value, long[] size);
    }

    private OpenCl() {}

    /** @throws IOException that says how to get it, when there is no OpenCL here */
    static void load() throws IOException {
        // Drivers would keep every variant that they build on disk, and NVIDIA's would look a source up there without
        // regard to its headers. What they still write goes to a folder that is deleted when the process ends.
        Map.of(
                        "XDG_CACHE_HOME",
                        System.getProperty("java.io.tmpdir"),
                        "POCL_KERNEL_CACHE",
                        "0",
                        "CUDA_CACHE_DISABLE",
                        "1",
                        "NEO_CACHE_PERSISTENT",
                        "0")
                .forEach((name, value) -> NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)
                        .getFunction("setenv")
                        .invokeInt(new Object[] {name, value, 1}));
        try {
            Native.register(OpenCl.class, "libOpenCL.so.1");
        } catch (UnsatisfiedLinkError absent) {
            throw new IOException(
                    "no OpenCL, which only .cl kernels need: libOpenCL.so.1 cannot be loaded. Install the device's"
                            + " OpenCL driver and its loader (on Debian or Ubuntu, `apt install pocl-opencl-icd ocl-icd-libopencl1` runs OpenCL on the CPU).",
                    absent);
        }
    }

    static String explain(int status) {
        return NAMES.getOrDefault(status, "OpenCL error " + status);
    }

    /** For a call that no kernel can make fail. */
    static void require(int status) throws IOException {
        if (status != SUCCESS) {
            throw new IOException("the OpenCL driver answers " + explain(status));
        }
    }

    /** For any call on a device's queue, which is also where an earlier kernel's fault shows. */
    static void check(int status) throws Failure, DeviceFault {
        if (status == OUT_OF_HOST_MEMORY || status == MEM_OBJECT_ALLOCATION_FAILURE || status == DEVICE_NOT_AVAILABLE) {
            throw new DeviceFault("the OpenCL driver answers " + explain(status));
        } else if (status != SUCCESS) {
            throw Failure.spoiling(
                    Status.CRASHED,
                    "the driver reports " + explain(status) + ", as it does after an illegal memory access");
        }
    }

    /** Empty where the driver has no answer, as for another maker's extension. */
    static ByteBuffer bytes(Query query) {
        long[] size = {0};
        byte[] value = new byte[query.ask(0, null, size) == SUCCESS ? (int) size[0] : 0];
        boolean answered = value.length > 0 && query.ask(value.length, value, size) == SUCCESS;
        return ByteBuffer.wrap(answered ? value : new byte[0]).order(ByteOrder.nativeOrder());
    }

    static String text(Query query) {
        return Native.toString(bytes(query).array()).strip();
    }

    /** Of four or eight bytes; 0 where the driver has no answer. */
    static long number(Query query) {
        ByteBuffer value = bytes(query);
        return value.remaining() >= Long.BYTES ? value.getLong() : value.hasRemaining() ? value.getInt() : 0;
    }

    static native int clGetPlatformIDs(int capacity, long[] platforms, int[] count);

    static native int clGetPlatformInfo(
            long platform, int question, long capacity, byte @Nullable [] value, long[] size);

    static native int clGetDeviceIDs(long platform, long type, int capacity, long[] devices, int[] count);

    static native int clGetDeviceInfo(long device, int question, long capacity, byte @Nullable [] value, long[] size);

    static native long clCreateContext(
            long[] properties, int count, long[] devices, long callback, long data, int[] status);

    static native long clCreateCommandQueue(long context, long device, long properties, int[] status);

    static native int clFinish(long queue);

    static native long clCreateProgramWithSource(long context, int count, Pointer sources, long lengths, int[] status);

    static native long clCreateProgramWithBinary(
            long context, int count, long[] devices, long[] lengths, long[] binaries, long binaryStatus, int[] status);

    static native int clBuildProgram(long program, int count, long[] devices, String options, long callback, long data);

    static native int clGetProgramInfo(long program, int question, long capacity, long[] value, long size);

    static native int clGetProgramBuildInfo(
            long program, long device, int question, long capacity, byte @Nullable [] value, long[] size);

    static native int clReleaseProgram(long program);

    static native long clCreateKernel(long program, String name, int[] status);

    static native int clGetKernelInfo(long kernel, int question, long capacity, byte @Nullable [] value, long[] size);

    static native int clGetKernelArgInfo(
            long kernel, int index, int question, long capacity, byte @Nullable [] value, long[] size);

    static native int clGetKernelWorkGroupInfo(
            long kernel, long device, int question, long capacity, byte @Nullable [] value, long[] size);

    static native int clSetKernelArg(long kernel, int index, long bytes, long @Nullable [] value);

    static native int clReleaseKernel(long kernel);

    static native long clCreateBuffer(long context, long flags, long bytes, long host, int[] status);

    static native long clCreateSubBuffer(long buffer, long flags, int type, long[] originAndSize, int[] status);

    static native int clReleaseMemObject(long buffer);

    static native int clEnqueueReadBuffer(
            long queue,
            long buffer,
            int blocking,
            long offset,
            long bytes,
            long[] to,
            int waits,
            long waitList,
            long event);

    static native int clEnqueueWriteBuffer(
            long queue,
            long buffer,
            int blocking,
            long offset,
            long bytes,
            Pointer from,
            int waits,
            long waitList,
            long event);

    static native int clEnqueueFillBuffer(
            long queue,
            long buffer,
            byte[] pattern,
            long patternBytes,
            long offset,
            long bytes,
            int waits,
            long waitList,
            long event);

    static native int clEnqueueCopyBuffer(
            long queue,
            long from,
            long to,
            long fromOffset,
            long toOffset,
            long bytes,
            int waits,
            long waitList,
            long @Nullable [] event);

    static native int clEnqueueNDRangeKernel(
            long queue,
            long kernel,
            int axes,
            long offsets,
            long[] global,
            long[] local,
            int waits,
            long @Nullable [] waitList,
            long @Nullable [] event);

    static native long clCreateUserEvent(long context, int[] status);

    static native int clSetUserEventStatus(long event, int status);

    static native int clWaitForEvents(int count, long[] events);

    static native int clGetEventProfilingInfo(long event, int question, long capacity, long[] value, long size);

    static native int clReleaseEvent(long event);
}
