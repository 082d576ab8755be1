package dev.warptune.worker.opencl;

import dev.warptune.common.outcome.Status;
import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.runner.DeviceFault;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;

/** Gives OpenCL's buffers the addresses that they lack: a buffer's number in the high bits, and an offset in the low. */
final class Buffers {
    /** An array has at most 1 TiB, and its guards add a little. */
    private static final int OFFSET_BITS = 42;

    /** Unused, on both sides of each buffer, so that a write just past the guards does not land in another array. */
    private static final long MARGIN = 64 << 10;

    private static final long READ_WRITE = 1;
    private static final int REGION = 0x1220;

    private final CommandQueue queue;
    private final long largestBytes;
    private final Map<Long, Buffer> byNumber = new HashMap<>();

    private record Buffer(long handle, long bytes) {}

    Buffers(CommandQueue queue, long largestBytes) {
        this.queue = queue;
        this.largestBytes = largestBytes;
    }

    /** Empty when the device is full. */
    OptionalLong allocate(long bytes) throws Failure, DeviceFault {
        int[] status = {0};
        long handle = OpenCl.clCreateBuffer(queue.context(), READ_WRITE, bytes + 2 * MARGIN, 0, status);
        if (status[0] == OpenCl.INVALID_BUFFER_SIZE) {
            throw Failure.contained(
                    Status.LAUNCH_ERROR,
                    "an array with its guards has " + bytes + " bytes, and the device allows "
                            + (largestBytes - 2 * MARGIN) + " in one buffer");
        } else if (status[0] == OpenCl.SUCCESS) {
            // A driver may wait for the first use before it looks for room.
            status[0] = OpenCl.clEnqueueFillBuffer(queue.id(), handle, new byte[1], 1, 0, 1, 0, 0, 0);
            status[0] = status[0] == OpenCl.SUCCESS ? OpenCl.clFinish(queue.id()) : status[0];
            if (status[0] != OpenCl.SUCCESS) {
                OpenCl.clReleaseMemObject(handle);
            }
        }
        if (status[0] == OpenCl.MEM_OBJECT_ALLOCATION_FAILURE
                || status[0] == OpenCl.OUT_OF_HOST_MEMORY
                || status[0] == OpenCl.OUT_OF_RESOURCES) {
            return OptionalLong.empty();
        }
        OpenCl.check(status[0]);
        long number = 1;
        while (byNumber.containsKey(number)) {
            number++;
        }
        byNumber.put(number, new Buffer(handle, bytes + 2 * MARGIN));
        return OptionalLong.of(number << OFFSET_BITS | MARGIN);
    }

    void free(long address) throws Failure, DeviceFault {
        long handle = handle(address);
        byNumber.remove(address >>> OFFSET_BITS);

        OpenCl.check(OpenCl.clReleaseMemObject(handle));
    }

    /** Of the whole buffer in which the address lies. */
    long handle(long address) {
        return buffer(address).handle();
    }

    static long offset(long address) {
        return address & ((1L << OFFSET_BITS) - 1);
    }

    /**
     * A view that begins at the address, and so between the array's guards. The caller releases it.
     *
     * @param tight whether to leave out as much at the buffer's end as at its start, which leaves just the array. Constant
     *     memory needs that, since it is small. Any other view includes the guard, or a driver might drop writes to it
     */
    long subBuffer(long address, boolean tight) throws Failure, DeviceFault {
        Buffer whole = buffer(address);
        int[] status = {0};
        long view = OpenCl.clCreateSubBuffer(
                whole.handle(),
                READ_WRITE,
                REGION,
                new long[] {offset(address), Math.max(1, whole.bytes() - (tight ? 2 : 1) * offset(address))},
                status);
        if (status[0] == OpenCl.MISALIGNED_SUB_BUFFER_OFFSET) {
            throw new DeviceFault(
                    "the device cannot begin an array " + offset(address) + " bytes into a buffer, as its guards need");
        }
        OpenCl.check(status[0]);
        return view;
    }

    private Buffer buffer(long address) {
        return Objects.requireNonNull(byNumber.get(address >>> OFFSET_BITS));
    }
}
