package dev.warptune.worker.opencl;

import dev.warptune.worker.compile.Program;
import dev.warptune.worker.measure.Device;
import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.runner.DeviceFault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.LongStream;

/** A variant's kernels with their arguments, ready to launch. */
final class OpenClCall implements Device.Call {
    private static final int COMPLETE = 0;

    private final CommandQueue queue;
    private final List<BoundKernel> kernels = new ArrayList<>();

    /** All launches get the same sub-buffer for an array, so that a driver sees that one reads what another wrote. */
    private final Map<SubBuffer, Long> subBuffers = new HashMap<>();

    private record SubBuffer(long address, boolean tight) {}

    OpenClCall(CommandQueue queue) {
        this.queue = queue;
    }

    void bind(
            KernelImage image,
            List<Program> programs,
            List<Device.BoundLaunch> launches,
            Buffers buffers,
            OpenClHardware hardware)
            throws Failure, DeviceFault {
        List<String> names = launches.stream()
                .map(launch -> programs.get(launch.step()).entry())
                .toList();
        for (long kernel : queue.kernels(image, names)) {
            kernels.add(
                    new BoundKernel(queue, kernel, launches.get(kernels.size()).launch()));
        }
        for (int i = 0; i < kernels.size(); i++) {
            kernels.get(i)
                    .bind(
                            image.parametersOf(names.get(i)),
                            launches.get(i).arguments(),
                            (address, tight) -> subBuffer(new SubBuffer(address, tight), buffers),
                            hardware);
        }
    }

    @Override
    public long addressOf(String symbol) {
        throw new IllegalStateException("an OpenCL campaign has no constants");
    }

    @Override
    public void startFrom(int launch) throws Failure, DeviceFault {
        for (BoundKernel kernel : kernels.subList(launch, kernels.size())) {
            kernel.judge(kernel.enqueue(null, null));
        }
    }

    /** The first of several launches waits until all are queued. */
    @Override
    public double time(int launches) throws Failure, DeviceFault {
        int count = Math.min(launches, kernels.size());
        int[] status = {OpenCl.SUCCESS};
        long[] gate = count == 1 ? null : new long[] {OpenCl.clCreateUserEvent(queue.context(), status)};
        OpenCl.check(status[0]);
        long[] first = {0};
        long[] last = count == 1 ? first : new long[] {0};
        try {
            int queued = 0;
            for (; queued < count && status[0] == OpenCl.SUCCESS; queued++) {
                status[0] = kernels.get(queued)
                        .enqueue(queued == 0 ? gate : null, queued == 0 ? first : queued == count - 1 ? last : null);
            }
            if (gate != null) {
                OpenCl.check(OpenCl.clSetUserEventStatus(gate[0], COMPLETE));
            }
            kernels.get(queued - 1).judge(status[0]);
            return CommandQueue.between(first[0], last[0]);
        } finally {
            LongStream.of(gate == null ? 0 : gate[0], first[0], last[0])
                    .filter(event -> event != 0)
                    .distinct()
                    .forEach(OpenCl::clReleaseEvent);
        }
    }

    /** A driver may finish compiling a kernel within its first launch. */
    @Override
    public OptionalDouble runRoughlyTimed() throws Failure, DeviceFault {
        time();
        return OptionalDouble.empty();
    }

    @Override
    public void close() {
        kernels.forEach(BoundKernel::release);
        kernels.clear();
        subBuffers.values().forEach(OpenCl::clReleaseMemObject);
        subBuffers.clear();
    }

    private long subBuffer(SubBuffer wanted, Buffers buffers) throws Failure, DeviceFault {
        Long made = subBuffers.get(wanted);
        if (made == null) {
            made = buffers.subBuffer(wanted.address(), wanted.tight());
            subBuffers.put(wanted, made);
        }
        return made;
    }
}
