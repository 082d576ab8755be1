package dev.warptune.worker.cuda;

import static dev.warptune.worker.cuda.Driver.check;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_NUM_REGS;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;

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
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** A variant's kernel, ready to launch. */
final class CudaCall implements Device.Call {
    private static final int WARP = 32;

    private final Modules.Lease lease;
    private final CUfunction function = new CUfunction();
    private final Launch launch;
    private final @Nullable Pointer parameters;
    private final CudaTimer timer;
    private final Verdict verdict;
    private final Resources resources;

    /** @param launch within the GPU's limits */
    CudaCall(
            Gpu gpu,
            Modules.Lease lease,
            Program program,
            Launch launch,
            long[] arguments,
            CudaTimer timer,
            Verdict verdict)
            throws Failure, DeviceFault {
        this.lease = lease;
        this.launch = launch;
        this.timer = timer;
        this.verdict = verdict;
        parameters = arguments.length == 0 ? null : Driver.parameters(arguments);
        verdict.accept(JCudaDriver.cuModuleGetFunction(function, lease.module, program.entry()));

        int threads =
                (int) (launch.block().x() * launch.block().y() * launch.block().z());
        int registers = attribute(CU_FUNC_ATTRIBUTE_NUM_REGS);
        int mostThreads = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
        if (threads > mostThreads) {
            throw Failure.contained(
                    Status.LAUNCH_ERROR,
                    "the block has " + threads + " threads, and the kernel's " + registers
                            + " registers and its launch bounds allow " + mostThreads);
        }
        long shared = attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + launch.sharedBytes();
        Optional<String> tooMuch = gpu.sharedRefusal(shared);
        if (tooMuch.isPresent()) {
            throw Failure.contained(Status.LAUNCH_ERROR, tooMuch.get());
        } else if (launch.sharedBytes() > attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)) {
            verdict.accept(JCudaDriver.cuFuncSetAttribute(
                    function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int) launch.sharedBytes()));
        }
        int[] blocks = {0};
        verdict.accept(JCudaDriver.cuOccupancyMaxActiveBlocksPerMultiprocessor(
                blocks, function, threads, launch.sharedBytes()));
        int warps = blocks[0] * ((threads + WARP - 1) / WARP);
        int mostResident =
                Driver.attribute(gpu.ordinal(), CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
        resources = new Resources(
                registers,
                program.spills().storeBytes(),
                program.spills().loadBytes(),
                attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
                shared,
                (double) warps * WARP / mostResident);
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

    private int attribute(int attribute) throws Failure, DeviceFault {
        int[] value = {0};
        check(JCudaDriver.cuFuncGetAttribute(value, attribute, function));
        return value[0];
    }
}
