package dev.warptune.worker.opencl;

import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.workload.Launch;
import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.runner.DeviceFault;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One kernel with its grid and arguments. */
final class BoundKernel {
    private static final int WORK_GROUP_SIZE = 0x11B0;
    private static final int COMPILE_WORK_GROUP_SIZE = 0x11B1;
    private static final int LOCAL_MEM_SIZE = 0x11B2;

    private final CommandQueue queue;
    private final long kernel;
    private final Launch launch;

    interface SubBuffers {
        /** See {@link Buffers#subBuffer}. */
        long at(long address, boolean tight) throws Failure, DeviceFault;
    }

    /** Takes over the kernel. */
    BoundKernel(CommandQueue queue, long kernel, Launch launch) {
        this.queue = queue;
        this.kernel = kernel;
        this.launch = launch;
    }

    /** @param words the arguments' bytes, each starting a new word */
    void bind(List<KernelParameter> parameters, long[] words, SubBuffers buffers, OpenClHardware hardware)
            throws Failure, DeviceFault {
        // A grid that the device worked out has not been held to its limits yet.
        refuseIf(hardware.refusal(launch).map(Outcome.Failed::message));
        int word = 0;
        for (int i = 0; i < parameters.size(); i++) {
            KernelParameter parameter = parameters.get(i);
            long[] value = Arrays.copyOfRange(words, word, word + (parameter.bytes() + Long.BYTES - 1) / Long.BYTES);
            word += value.length;
            if (parameter.kind() == KernelParameter.Kind.LOCAL) {
                bindLocal(i);
                continue;
            } else if (parameter.kind().isArray()) {
                value[0] = buffers.at(value[0], parameter.kind() == KernelParameter.Kind.CONSTANT);
            }
            int status = OpenCl.clSetKernelArg(kernel, i, parameter.bytes(), value);
            if (status != OpenCl.SUCCESS) {
                throw refused("parameter " + (i + 1) + " is " + parameter.type()
                        + ", and the driver does not take an argument of " + parameter.bytes() + " bytes for it: "
                        + OpenCl.explain(status));
            }
        }
        refuseIf(hardware.localRefusal(OpenCl.number(query(LOCAL_MEM_SIZE))));
    }

    void release() {
        OpenCl.clReleaseKernel(kernel);
    }

    private void bindLocal(int index) throws Failure, DeviceFault {
        if (launch.sharedBytes() == 0) {
            throw refused("parameter " + (index + 1) + " is in __local memory; give its size in launch.shared_bytes");
        }
        OpenCl.check(OpenCl.clSetKernelArg(kernel, index, launch.sharedBytes(), null));
    }

    /**
     * @param after an event to wait for
     * @return the status for {@link #judge}
     */
    int enqueue(long @Nullable [] after, long @Nullable [] event) {
        Launch.Extent block = launch.block();
        Launch.Extent grid = launch.grid();
        long[] local = {block.x(), block.y(), block.z()};
        long[] global = {grid.x() * block.x(), grid.y() * block.y(), grid.z() * block.z()};
        int axes = global[2] > 1 ? 3 : global[1] > 1 ? 2 : 1;
        return OpenCl.clEnqueueNDRangeKernel(
                queue.id(), kernel, axes, 0, global, local, after == null ? 0 : 1, after, event);
    }

    /** May wait for the queue. */
    void judge(int status) throws Failure, DeviceFault {
        switch (status) {
            case OpenCl.INVALID_WORK_GROUP_SIZE,
                    OpenCl.INVALID_WORK_ITEM_SIZE,
                    OpenCl.INVALID_GLOBAL_WORK_SIZE,
                    OpenCl.OUT_OF_RESOURCES -> {
                // The last of these is also what a context gives once a kernel has faulted in it.
                queue.finish();
                throw refused("the driver refuses it: " + OpenCl.explain(status) + ". The work-group is "
                        + launch.block() + ", and " + kernelLimit());
            }
            default -> OpenCl.check(status);
        }
    }

    private String kernelLimit() {
        LongBuffer required = OpenCl.bytes(query(COMPILE_WORK_GROUP_SIZE)).asLongBuffer();
        return required.remaining() == 3 && required.get(0) > 0
                ? "the kernel's reqd_work_group_size is "
                        + new Launch.Extent(required.get(0), required.get(1), required.get(2))
                : "the kernel allows " + OpenCl.number(query(WORK_GROUP_SIZE)) + " work-items";
    }

    private OpenCl.Query query(int question) {
        return (capacity, value, size) ->
                OpenCl.clGetKernelWorkGroupInfo(kernel, queue.device(), question, capacity, value, size);
    }

    private static void refuseIf(Optional<String> cause) throws Failure {
        if (cause.isPresent()) {
            throw refused(cause.get());
        }
    }

    private static Failure refused(String cause) {
        return Failure.contained(Status.LAUNCH_ERROR, cause);
    }
}
