package dev.warptune.worker.cuda;

import static dev.warptune.worker.cuda.Driver.check;

import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.runner.DeviceFault;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Arrays;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/** Times work between two events, all of it queued while a gate kernel holds the stream. */
final class CudaTimer {
    /** About 50 ms. If the gate times out, the sample only includes launch latency and becomes an outlier. */
    private static final long GATE_CYCLES = 100_000_000;

    private static final long HELD_NANOS = Duration.ofMillis(2).toNanos();
    private static final long SPIN_CYCLES = 2_000_000;
    private static final int STEADY_SPINS = 10;
    private static final long LONGEST_WAKE_NANOS = Duration.ofMillis(500).toNanos();
    private static final int CALIBRATION_SAMPLES = 31;
    /** One tick of the GPU's timer. */
    private static final double SHORTEST_US = 0.032;

    private final CUfunction gate;
    private final CUfunction spin;
    private final CUfunction nothing;
    private final CUevent start = new CUevent();
    private final CUevent end = new CUevent();
    private final ByteBuffer opened;
    private final long openedOnDevice;
    private long ticket;
    private double overheadUs = Double.NaN;

    interface Work {
        void enqueue() throws Failure, DeviceFault;
    }

    CudaTimer(CUmodule harness) throws Failure, DeviceFault {
        gate = Driver.function(harness, "gate");
        spin = Driver.function(harness, "spin");
        nothing = Driver.function(harness, "nothing");
        check(JCudaDriver.cuEventCreate(start, CUevent_flags.CU_EVENT_DEFAULT));
        check(JCudaDriver.cuEventCreate(end, CUevent_flags.CU_EVENT_DEFAULT));
        Pointer host = new Pointer();
        check(JCudaDriver.cuMemHostAlloc(host, Long.BYTES, JCudaDriver.CU_MEMHOSTALLOC_DEVICEMAP));
        opened =
                host.getByteBuffer(0, Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(0, 0);
        CUdeviceptr mapped = new CUdeviceptr();
        check(JCudaDriver.cuMemHostGetDevicePointer(mapped, host, 0));
        openedOnDevice = Driver.address(mapped);
        // A kernel's first launch may wait for the stream, so it must not be behind the gate.
        Driver.launch(spin, 1, 1, 0);
        Driver.launch(nothing, 1, 1);
    }

    /** Returns microseconds. Call only after {@link #wake}. */
    double time(Work work) throws Failure, DeviceFault {
        return Math.max(SHORTEST_US, between(work) - overheadUs);
    }

    /** Uses no gate kernel, so it is safe for a kernel's first launch. */
    double timeWithLatency(Work work) throws Failure, DeviceFault {
        enqueueBetweenEvents(work);
        return elapsed();
    }

    /** Holds the stream for a while after the work is queued, so that what is on other streams goes ahead of it. */
    void holdBack(Work work) throws Failure, DeviceFault {
        between(() -> {
            work.enqueue();
            for (long start = System.nanoTime(); System.nanoTime() - start < HELD_NANOS; ) {
                Thread.onSpinWait();
            }
        });
    }

    /** Keeps the GPU busy until its clock has stopped rising. */
    void wake(int blocks, int threads) throws Failure, DeviceFault {
        double fastest = Double.MAX_VALUE;
        long began = System.nanoTime();
        for (int steady = 0; steady < STEADY_SPINS && System.nanoTime() - began < LONGEST_WAKE_NANOS; ) {
            double time = between(() -> Driver.launch(spin, blocks, threads, SPIN_CYCLES));
            steady = time < fastest * 0.995 ? 0 : steady + 1;
            fastest = Math.min(fastest, time);
        }
        if (Double.isNaN(overheadUs)) {
            overheadUs = median(() -> {});
        }
    }

    private double median(Work work) throws Failure, DeviceFault {
        double[] times = new double[CALIBRATION_SAMPLES];
        for (int i = 0; i < times.length; i++) {
            times[i] = between(work);
        }
        Arrays.sort(times);
        return times[times.length / 2];
    }

    private double between(Work work) throws Failure, DeviceFault {
        Driver.launch(gate, 1, 1, openedOnDevice, ++ticket, GATE_CYCLES);
        try {
            enqueueBetweenEvents(work);
        } finally {
            opened.putLong(0, ticket);
        }
        return elapsed();
    }

    private void enqueueBetweenEvents(Work work) throws Failure, DeviceFault {
        check(JCudaDriver.cuEventRecord(start, Driver.STREAM));
        work.enqueue();
        check(JCudaDriver.cuEventRecord(end, Driver.STREAM));
    }

    private double elapsed() throws Failure, DeviceFault {
        check(JCudaDriver.cuEventSynchronize(end));
        float[] milliseconds = {0};
        check(JCudaDriver.cuEventElapsedTime(milliseconds, start, end));
        return Math.round(milliseconds[0] * 1e6) / 1e3;
    }
}
