package dev.warptune.worker.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.Job;
import dev.warptune.common.message.Report;
import dev.warptune.common.outcome.Status;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.cpu.CpuBackend;
import dev.warptune.worker.devices.Sample;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.BlobFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Who is blamed when a device's process ends as it starts. A shell script stands before the real process. */
@SuppressWarnings("NullAway.Init")
@Timeout(120)
@Needs(Prerequisite.CC)
class EndedProcessTest {
    private final CpuBackend backend = new CpuBackend();
    private final List<Report> reports = new ArrayList<>();
    private Job job;
    private BlobFolder blobs;
    private CompilePool pool;

    @TempDir
    Path folder;

    @BeforeEach
    void start() throws IOException {
        Sample sample = Sample.write(folder, "f.c", "void f(int* out) { *out = P; }", """
                function: f
                parameters: {P: [1]}
                arguments: [{name: out, type: int32, length: 1, output: true}]
                """);
        job = sample.job(Job.Purpose.SCREEN);
        blobs = new BlobFolder(sample.blobs(), folder);
        pool = new CompilePool(backend.toolchains(), 1, blobs, folder);
    }

    @AfterEach
    void stop() {
        pool.close();
    }

    /** As when a reference fails, a second job starts a new process, and {@code tune} exits. */
    @Test
    void aJobThatWaitsForItsProcessIsHandedBackWhenTheDeviceIsClosed() throws Exception {
        DeviceRunner runner = runner("cat > /dev/null; kill -9 $$");
        FutureTask<Boolean> running = new FutureTask<>(() -> {
            runner.run(job, reports::add);
            return true;
        });
        Thread thread = new Thread(running);
        thread.start();
        while (!running.isDone()
                && Stream.of(thread.getStackTrace())
                        .noneMatch(frame -> frame.getMethodName().equals("greeting"))) {
            Thread.sleep(5);
        }

        runner.close();

        assertThatThrownBy(running::get).hasCauseInstanceOf(InterruptedException.class);
        assertThat(reports).isEmpty();
    }

    @Test
    void aProcessThatIsKilledTwiceAsItStartsIsStartedAgain() throws Exception {
        try (DeviceRunner runner = runner("[ $(wc -l < \"$0\") -gt 2 ] || kill -9 $$")) {
            runner.run(job, reports::add);
        }

        assertThat(reports.stream()
                        .flatMap(report -> ((Report.Screened) report).measurements().stream())
                        .map(measurement -> measurement.outcome().status()))
                .containsExactly(Status.PASSED);
    }

    @Test
    void theThirdKillInARowIsTheDevicesFault() throws Exception {
        try (DeviceRunner runner = runner("kill -9 $$")) {
            assertThatThrownBy(() -> runner.run(job, reports::add))
                    .isInstanceOf(DeviceFault.class)
                    .hasMessageContaining("signal 9 as it started");
        }
        assertThat(starts()).isEqualTo(3);
    }

    @Test
    void aProcessThatFailsByItselfIsTheDevicesFaultAtOnce() throws Exception {
        try (DeviceRunner runner = runner("exit 7")) {
            assertThatThrownBy(() -> runner.run(job, reports::add))
                    .isInstanceOf(DeviceFault.class)
                    .hasMessageContaining("status 7");
        }
        assertThat(starts()).isOne();
    }

    /** @param script runs at each start, when {@code $0} names a file with a line for each start so far */
    private DeviceRunner runner(String script) throws Exception {
        List<String> shell = List.of(
                "sh",
                "-c",
                "echo >> \"$0\"; " + script + "; exec \"$@\"",
                folder.resolve("starts").toString());
        DeviceProcess process = new DeviceProcess(shell, backend.process(), List.of("0"), folder);
        Hardware cpu = backend.find(process, List.of()).get(0);
        return new DeviceRunner(
                new DeviceKind(backend.id(), cpu.model(), cpu.arch(), cpu.driver(), "cc", List.of()),
                cpu,
                process,
                new DeviceRunner.Shared(backend, pool, blobs, folder, closed -> {}));
    }

    private int starts() throws IOException {
        return Files.readAllLines(folder.resolve("starts")).size();
    }
}
