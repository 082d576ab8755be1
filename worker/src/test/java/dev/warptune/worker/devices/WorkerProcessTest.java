package dev.warptune.worker.devices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.message.Job;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Language;
import dev.warptune.worker.cpu.CpuRunnerTest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What only shows from outside a worker's process. */
@Timeout(120)
@SuppressWarnings("deprecation") // So that the released Devices is tested too.
class WorkerProcessTest {
    @TempDir
    Path folder;

    /** Screens the campaign in the first argument, and prints the statuses. */
    static final class Worker {
        public static void main(String[] arguments) throws Exception {
            Sample sample = new Sample(LocalCampaign.read(Path.of(arguments[0]), List.of()));
            Path scratch = Path.of(arguments[1]);
            try (Devices devices = sample.workload().language() == Language.C
                    ? Devices.cpu(sample.blobs(), scratch)
                    : Devices.cuda(List.of(), sample.blobs(), scratch)) {
                devices.runners().get(0).run(sample.job(Job.Purpose.SCREEN), System.out::println);
            } catch (Problem problem) {
                System.out.println(problem.kind() + " " + problem.getMessage());
            }
            System.out.println(
                    "children: " + ProcessHandle.current().descendants().count());
        }
    }

    @Test
    void killingAWorkerEndsItsSpinningVariantAndAllThatItStarted() throws Exception {
        Path mark = folder.resolve("running");
        write(
                "#include <stdlib.h>\nvoid f(int* out) { system(\"sleep 600 & touch " + mark + "; wait\"); }",
                "limits: {run: 1h}");
        Process worker = start(Map.of());
        while (!Files.exists(mark) && worker.isAlive()) {
            Thread.sleep(20);
        }
        List<ProcessHandle> started = worker.descendants().toList();

        worker.destroyForcibly();

        assertThat(started).hasSizeGreaterThanOrEqualTo(3);
        while (started.stream().anyMatch(process -> process.info().command().isPresent())) {
            Thread.sleep(20);
        }
    }

    @Test
    void usersCodeSeesNoneOfOurVariablesAndClosingLeavesNoProcess() throws Exception {
        write(
                "#include <stdlib.h>\nvoid f(int* out) { if (getenv(\"WARPTUNE_TOKEN\") || !getenv(\"OTHER\")) abort(); *out = 1; }",
                "");

        String output = output(start(Map.of("WARPTUNE_TOKEN", "secret", "OTHER", "1")));

        assertThat(output).contains("Passed").endsWith("children: 0\n");
    }

    @Test
    void twoWorkersOfOneHostNeverRunKernelsAtOnce() throws Exception {
        write("""
                #include <stdio.h>
                #include <sys/stat.h>
                #include <unistd.h>
                #define IN(name) "%s/" name
                void f(int* out) {
                    if (mkdir(IN("busy"), 0700)) mkdir(IN("overlapped"), 0700);
                    usleep(150000);
                    rmdir(IN("busy"));
                    *out = 1;
                }""".formatted(folder), "");

        List<Process> workers = List.of(start(Map.of()), start(Map.of()));

        for (Process worker : workers) {
            assertThat(output(worker)).contains("Passed");
        }
        assertThat(folder.resolve("overlapped")).doesNotExist();
    }

    @Test
    void aMissingCompilerIsNamedWithItsFix() throws Exception {
        write("void f(int* out) {}", "");

        assertThat(output(start(Map.of("CC", "no-such-cc"))))
                .startsWith("ENVIRONMENT no C compiler: `no-such-cc`")
                .contains("set CC")
                .endsWith("children: 0\n");
    }

    @Test
    void cudaWithNoVisibleGpuSaysWhatIsMissing() throws Exception {
        Sample.write(
                folder,
                "k.cu",
                "__global__ void k(int* out) {}",
                "function: k\nparameters: {P: [1]}\nlaunch: {block: 1, grid: 1}\n" + CpuRunnerTest.ONE_OUTPUT);

        assertThat(output(start(Map.of("CUDA_VISIBLE_DEVICES", ""))))
                .containsPattern("^ENVIRONMENT (no NVIDIA driver|no GPU|the CUDA back end)")
                .endsWith("children: 0\n");
    }

    private void write(String source, String rest) throws IOException {
        Sample.write(folder, "f.c", source, "function: f\nparameters: {P: [1]}\n" + CpuRunnerTest.ONE_OUTPUT + rest);
    }

    private Process start(Map<String, String> variables) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Worker.class.getName(),
                folder.resolve("campaign.yaml").toString(),
                Files.createTempDirectory(folder, "scratch").toString());
        builder.environment().putAll(variables);
        return builder.redirectErrorStream(true).start();
    }

    private static String output(Process worker) throws IOException {
        return new String(worker.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
}
