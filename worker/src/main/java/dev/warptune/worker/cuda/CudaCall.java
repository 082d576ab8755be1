package dev.warptune.worker.cuda;

import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Resources;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.workload.Launch;
import dev.warptune.worker.compile.Program;
import dev.warptune.worker.measure.Device;
import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.runner.DeviceFault;
import java.util.Optional;
import java.util.OptionalDouble;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** A variant's kernel, ready to launch. */
final class CudaCall implements Device.Call {

    private final Modules.Lease lease;
    private final CUfunction function;
    private final Launch launch;
    private final @Nullable Pointer parameters;
    private final CudaTimer timer;
    private final StatusHandler verdict;
    private final Resources resources;

    /** @param launch with a block and shared memory within the GPU's limits */
    CudaCall(
            Gpu gpu,
            Modules.Lease lease,
            Program program,
            Launch launch,
            long[] arguments,
            CudaTimer timer,
            StatusHandler verdict)
            throws Failure, DeviceFault {
        this.lease = lease;
        this.launch = launch;
        this.timer = timer;
        this.verdict = verdict;
        parameters = arguments.length == 0
                ? null
                : program.words().isEmpty()
                        ? Driver.parameters(arguments)
                        : Driver.parameters(arguments, program.words());
        LoadedKernel kernel = new LoadedKernel(gpu, lease, program, launch, verdict);
        function = kernel.function;
        resources = kernel.resources;
        // A grid that was computed on the device has not been checked against the GPU's limits yet.
        Optional<Outcome.Failed> refusal = gpu.refusal(launch);
        if (refusal.isPresent()) {
            throw Failure.contained(Status.LAUNCH_ERROR, refusal.get().message());
        }
        long resident = kernel.residency.multiprocessors() * kernel.residency.blocksEach();
        if (launch.cooperative()
                && launch.grid().x() * launch.grid().y() * launch.grid().z() > resident) {
            throw Failure.contained(
                    Status.LAUNCH_ERROR,
                    "the grid is " + launch.grid() + ", but a cooperative launch has at most the " + resident
                            + " blocks that fit at once: sm_count * blocks_per_sm");
        }
    }

    @Override
    public long addressOf(String symbol) throws Failure, DeviceFault {
        CUdeviceptr pointer = new CUdeviceptr();
        verdict.accept(JCudaDriver.cuModuleGetGlobal(pointer, new long[1], lease.module, symbol));
        return Driver.address(pointer);
    }

    @Override
    public void start() throws Failure, DeviceFault {
        Launch.Extent grid = launch.grid();
        Launch.Extent block = launch.block();
        if (launch.cooperative()) {
            verdict.accept(JCudaDriver.cuLaunchCooperativeKernel(
                    function,
                    (int) grid.x(),
                    (int) grid.y(),
                    (int) grid.z(),
                    (int) block.x(),
                    (int) block.y(),
                    (int) block.z(),
                    (int) launch.sharedBytes(),
                    Driver.STREAM,
                    parameters));
            return;
        }
        verdict.accept(JCudaDriver.cuLaunchKernel(
                function,
                (int) grid.x(),
                (int) grid.y(),
                (int) grid.z(),
                (int) block.x(),
                (int) block.y(),
                (int) block.z(),
                (int) launch.sharedBytes(),
                Driver.STREAM,
                parameters,
                null));
    }

    @Override
    public double time() throws Failure, DeviceFault {
        return timer.time(this::start);
    }

    @Override
    public OptionalDouble runRoughlyTimed() throws Failure, DeviceFault {
        double time = timer.timeWithLatency(this::start);
        // The driver may set up local memory in a first launch, which takes milliseconds.
        return resources.localBytes() == 0 ? OptionalDouble.of(time) : OptionalDouble.empty();
    }

    @Override
    public Optional<Resources> resources() {
        return Optional.of(resources);
    }

    @Override
    public void close() {
        lease.close();
    }
}
