package dev.warptune.worker.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.message.Job;
import dev.warptune.common.message.Measurement;
import dev.warptune.common.message.Report;
import dev.warptune.common.outcome.Conditions;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.testing.SimulatedDriver;
import dev.warptune.worker.devices.Sample;
import dev.warptune.worker.pipeline.OpenDevices;
import dev.warptune.worker.runner.Runner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Hosts of several GPUs, each of which is a letter that simulated-host.c explains. */
@Needs({Prerequisite.CC, Prerequisite.NVRTC})
@Timeout(300)
@SuppressWarnings("NullAway.Init")
class SimulatedHostTest {
    private String libraries;
    private Sample sample;

    @TempDir
    Path folder;

    @BeforeEach
    void install() throws Exception {
        libraries = SimulatedDriver.install("simulated-host.c", folder);
        writeCampaignWithBaseline(2);
    }

    @Test
    void aGpuIsThrottledOnlyBelowItsRatedClockAndOnlyOneUnderMpsDrawsThatWarning() throws Exception {
        try (OpenDevices host = open("atm", "", "cuda")) {
            List<Report> boosting = screen(host.runners().get(0), "2");
            List<Report> capped = screen(host.runners().get(1), "2");
            List<Report> underMps = screen(host.runners().get(2), "2");

            assertThat(conditions(boosting))
                    .extracting(Conditions::smClockMhz, Conditions::throttled)
                    .containsExactly(2700, false);
            assertThat(conditions(capped))
                    .extracting(Conditions::smClockMhz, Conditions::throttled)
                    .containsExactly(2300, true);
            assertThat(warnings(boosting)).doesNotContain("MPS", "throttled");
            assertThat(warnings(underMps)).contains("shared through MPS");
        }
    }

    @Test
    void aSliceIsAKindAndACardOfItsOwnEvenIfItsNameDoesNotSaySo() throws Exception {
        try (OpenDevices host = open("hsu", "", "cuda")) {
            assertThat(host.runners())
                    .map(runner -> runner.kind().device())
                    .containsExactly("Simulated Hopper", "Simulated Hopper MIG 1g.10gb", "Simulated Hopper MIG 4 SMs");
            assertThat(host.runners())
                    .map(runner -> runner.card("node"))
                    .containsExactly(
                            "node/GPU-10101010-1010-1010-1010-101010101010",
                            "node/MIG-51515151-5151-5151-5151-515151515151",
                            "node/MIG-52525252-5252-5252-5252-525252525252");
            assertThat(conditions(screen(host.runners().get(1), "2")).smClockMhz())
                    .isEqualTo(2000);
        }
    }

    @Test
    void aJobThatSeesTheSecondGpuAsItsFirstNamesItByItsUuid() throws Exception {
        try (OpenDevices job = open("hh", "1", "cuda")) {
            assertThat(job.runners()).singleElement().satisfies(runner -> {
                assertThat(runner.label()).isEqualTo("cuda:0");
                assertThat(runner.card("node")).isEqualTo("node/GPU-11111111-1111-1111-1111-111111111111");
            });
        }
    }

    @Test
    void gpusThatAreTooOldOrTakenOrBrokenAreLeftOutAndTheOtherServes() throws Exception {
        try (OpenDevices host = open("oxbh", "", "cuda")) {
            assertThat(host.runners()).map(Runner::label).containsExactly("cuda:1", "cuda:2", "cuda:3");

            host.leaveOutFaulty();

            assertThat(host.leftOut())
                    .satisfiesExactly(
                            old -> assertThat(old).contains("cuda:0 cannot be used", "sm_35"),
                            taken -> assertThat(taken).contains("cuda:1 cannot be used", "exclusive mode"),
                            broken -> assertThat(broken).contains("cuda:2 cannot be used", "ERROR_999"));
            assertThat(host.runners()).map(Runner::label).containsExactly("cuda:3");
            assertThat(outcomes(screen(host.runners().get(0), "2")))
                    .map(Outcome::status)
                    .containsExactly(Status.PASSED);
        }
    }

    @Test
    void aGpuThatWasNamedIsNeverLeftOut() {
        assertThatThrownBy(() -> open("ho", "", "cuda:0", "cuda:1"))
                .isInstanceOf(Problem.class)
                .hasMessageContainingAll("cuda:1 cannot be used", "sm_35");
    }

    @Test
    void anUnlistedErrorIsBlamedOnAVariantOnlyIfItRepeats() throws Exception {
        try (OpenDevices host = open("h", "", "cuda")) {
            Runner gpu = host.runners().get(0);

            assertThat(outcomes(screen(gpu, "13"))).map(Outcome::status).containsExactly(Status.PASSED);
            assertThat(folder.resolve("once")).exists();
            assertThat(outcomes(screen(gpu, "11")))
                    .containsExactly(new Outcome.Failed(
                            Status.CRASHED,
                            Outcome.Phase.RUN,
                            "a driver error of unknown cause: simulated (ERROR_999)"));
        }
    }

    @Test
    void aFinalRoundWhoseReferenceAlwaysMeetsTheWatchdogEndsWithThatReason() throws Exception {
        writeCampaignWithBaseline(17);
        List<Report> reports = new ArrayList<>();
        try (OpenDevices host = open("h", "", "cuda")) {
            host.runners().get(0).run(sample.job(Job.Purpose.FINAL, "2", "4"), reports::add);
        }

        assertThat(reports)
                .singleElement()
                .isInstanceOfSatisfying(
                        Report.ReferenceFailed.class,
                        failed -> assertThat(failed.failure().message())
                                .isEqualTo("a display's watchdog stopped it: simulated (ERROR_702)"));
    }

    private void writeCampaignWithBaseline(int threads) throws IOException {
        sample = Sample.write(folder, "k.cu", "__global__ void k(int* out) { *out = 1; }", """
                function: k
                parameters: {THREADS: [2, 4, 11, 13, 17]}
                launch: {block: THREADS, grid: 1}
                arguments: [{name: out, type: int32, length: 1, fill: zeros, output: true}]
                baseline: {THREADS: %d}
                """.formatted(threads));
    }

    private OpenDevices open(String gpus, String visible, String... devices) throws IOException {
        List<String> variables = List.of(
                "LD_LIBRARY_PATH=" + libraries,
                "SIMULATED_HOST=" + gpus,
                "CUDA_VISIBLE_DEVICES=" + visible,
                "SIMULATED_ONCE=" + folder.resolve("once"));
        return new SimulatedBackend(new CudaBackend(), variables)
                .open(
                        List.of(devices),
                        Duration.ZERO,
                        Optional.empty(),
                        sample.blobs(),
                        Files.createTempDirectory(folder, "scratch"));
    }

    private List<Report> screen(Runner runner, String... threads) throws Exception {
        List<Report> reports = new ArrayList<>();
        runner.run(sample.job(Job.Purpose.SCREEN, threads), reports::add);
        return reports;
    }

    private static Stream<Report.Screened> screened(List<Report> reports) {
        return reports.stream().filter(Report.Screened.class::isInstance).map(Report.Screened.class::cast);
    }

    private static List<Outcome> outcomes(List<Report> reports) {
        return screened(reports)
                .flatMap(report -> report.measurements().stream())
                .map(Measurement::outcome)
                .toList();
    }

    private static Conditions conditions(List<Report> reports) {
        return Objects.requireNonNull(((Outcome.Passed) outcomes(reports).get(0)).conditions());
    }

    private static String warnings(List<Report> reports) {
        return screened(reports).flatMap(report -> report.warnings().stream()).collect(Collectors.joining("\n"));
    }
}
