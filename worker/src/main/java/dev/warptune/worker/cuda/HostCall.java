package dev.warptune.worker.cuda;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.warptune.common.outcome.Status;
import dev.warptune.worker.compile.Program;
import dev.warptune.worker.measure.Device;
import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.runner.DeviceFault;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import jcuda.driver.JCudaDriver;

/** A variant's host functions, which put their work on our stream. */
final class HostCall implements Device.Call {
    private final List<Function> entries;
    private final List<Device.BoundLaunch> calls;
    private final CudaTimer timer;

    HostCall(NativeLibrary library, List<Program> programs, List<Device.BoundLaunch> calls, CudaTimer timer) {
        entries = programs.stream()
                .map(program -> library.getFunction(program.entry()))
                .toList();
        this.calls = calls;
        this.timer = timer;
    }

    @Override
    public long addressOf(String symbol) {
        throw new IllegalStateException("a host function has no constants");
    }

    @Override
    public void startFrom(int launch) throws Failure, DeviceFault {
        enqueue(launch, calls.size());
        awaitAllStreams();
    }

    @Override
    public double time(int count) throws Failure, DeviceFault {
        double time = timer.time(() -> enqueue(0, count));
        awaitAllStreams();
        return time;
    }

    /** Gives no time: a first call also loads kernels and sets up libraries. */
    @Override
    public OptionalDouble runRoughlyTimed() throws Failure, DeviceFault {
        start();
        return OptionalDouble.empty();
    }

    @Override
    public boolean mayLeaveStream() {
        return true;
    }

    @Override
    public void runBetween(Device.Step before, Device.Step after) throws Failure, DeviceFault {
        timer.holdBack(() -> {
            before.take();
            enqueue(0, calls.size());
            after.take();
        });
        awaitAllStreams();
    }

    /** {@link HostLibraries} keeps the library. */
    @Override
    public void close() {}

    private void enqueue(int first, int end) throws Failure, DeviceFault {
        for (Device.BoundLaunch call : calls.subList(first, Math.min(end, calls.size()))) {
            // The null pointer is the default stream. The array is never empty, which JNA could not pass.
            String error = entries.get(call.step())
                    .invokeString(
                            new Object[] {Arrays.copyOf(call.arguments(), call.arguments().length + 1), Pointer.NULL},
                            false);
            if (error != null) {
                // A kernel's fault may be what the function saw, and is then reported as that.
                awaitAllStreams();
                throw Failure.contained(Status.LAUNCH_ERROR, "the host function " + error);
            }
        }
    }

    private static void awaitAllStreams() throws Failure, DeviceFault {
        Driver.check(JCudaDriver.cuCtxSynchronize());
    }
}
