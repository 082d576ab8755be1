package dev.warptune.worker.cuda;

import dev.warptune.common.message.Job;
import dev.warptune.common.outcome.Status;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.testing.SimulatedDriver;
import dev.warptune.worker.devices.Sample;
import dev.warptune.worker.runner.RunnerContract;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** The CUDA back end, with real NVRTC and real processes, on the simulated driver. */
@Needs({Prerequisite.CC, Prerequisite.NVRTC})
@SuppressWarnings("NullAway.Init")
class CudaRunnerTest extends RunnerContract {
    /** The driver faults on a block of 3 threads and refuses one of 5. */
    private static final Map<String, Status> BY_THREADS = Map.of(
            "2",
            Status.PASSED,
            "3",
            Status.CRASHED,
            "4",
            Status.PASSED,
            "5",
            Status.LAUNCH_ERROR,
            "6",
            Status.COMPILE_ERROR,
            "2048",
            Status.LAUNCH_ERROR);

    private Sample sample;

    @BeforeAll
    void start(@TempDir Path folder, @TempDir Path scratch) throws Exception {
        sample = Sample.write(
                folder, "k.cu", "__global__ void k(int* out) { static_assert(THREADS != 6); *out = 1; }", """
                function: k
                parameters: {THREADS: [2, 3, 4, 5, 6, 2048]}
                launch: {block: THREADS, grid: 1}
                arguments: [{name: out, type: int32, length: 1, fill: zeros, output: true}]
                """);
        devices = new SimulatedBackend(
                        new CudaBackend(),
                        List.of(
                                "LD_LIBRARY_PATH=" + SimulatedDriver.install("simulated-gpu.c", folder),
                                "CUDA_VISIBLE_DEVICES=0"))
                .open(List.of("cuda"), Duration.ZERO, Optional.empty(), sample.blobs(), scratch);
    }

    @Override
    protected Job job() {
        return sample.job(Job.Purpose.SCREEN);
    }

    @Override
    protected Status expected(Job.Entry entry) {
        return Objects.requireNonNull(BY_THREADS.get(Sample.lastValue(entry)));
    }
}
