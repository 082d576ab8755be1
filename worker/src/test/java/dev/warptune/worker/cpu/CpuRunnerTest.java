package dev.warptune.worker.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.content.Blobs;
import dev.warptune.common.message.Job;
import dev.warptune.common.message.Measurement;
import dev.warptune.common.message.Report;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.outcome.Symptoms;
import dev.warptune.common.workload.Argument;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.worker.devices.Sample;
import dev.warptune.worker.inputs.Contents;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.runner.RunnerContract;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The CPU back end, with real compilers and a real device process. */
@SuppressWarnings("NullAway.Init")
@Needs(Prerequisite.CC)
public class CpuRunnerTest extends RunnerContract {
    private final Sample faults = Sample.shipped("faults/faults-cpu.yaml");
    private volatile Blobs blobs;

    @TempDir
    Path folder;

    @BeforeAll
    void start(@TempDir Path scratch) {
        devices = new CpuBackend()
                .open(List.of("cpu"), Duration.ZERO, Optional.empty(), content -> blobs.open(content), scratch);
    }

    @BeforeEach
    void serveTheFaults() {
        blobs = faults.blobs();
    }

    @Override
    protected Job job() {
        return faults.job(
                Job.Purpose.SCREEN, "passed_plain", "wrong_result_nan", "compile_error_syntax", "passed_prints");
    }

    @Override
    protected Status expected(Job.Entry entry) {
        return Sample.statusNamedBy(Sample.lastValue(entry));
    }

    @Test
    void everyFaultIsNamedAndNoNeighbourIsBlamed() throws Exception {
        Map<String, Outcome> outcomes = outcomes(faults.job(Job.Purpose.SCREEN));

        assertThat(outcomes)
                .hasSize(19)
                .allSatisfy((fault, outcome) -> assertThat(outcome.status())
                        .as("%s: %s", fault, outcome)
                        .isEqualTo(Sample.statusNamedBy(fault)));
        assertThat(message(outcomes, "wrong_result_one_element")).isEqualTo("total[17] is 19, expected 18");
        assertThat(message(outcomes, "wrong_result_stale"))
                .startsWith("out[0] is 0.0, expected ")
                .endsWith("(unchanged by the run)");
        assertThat(message(outcomes, "wrong_result_nan")).startsWith("out[5] is NaN, expected ");
        assertThat(message(outcomes, "wrong_result_changed_input"))
                .startsWith("changed an input: in[3] is 0.0, expected 1.");
        assertThat(message(outcomes, "wrong_result_past_end"))
                .startsWith("wrote past the end of out: out[1000] is 0.0");
        assertThat(message(outcomes, "wrong_result_before_start"))
                .startsWith("wrote before the start of out: out[-1] is 0.0");
        assertThat(message(outcomes, "compile_error_syntax")).startsWith("faults-cpu.c:39:");
        assertThat(message(outcomes, "crashed_segfault")).contains("SIGSEGV");
        assertThat(message(outcomes, "timed_out_loop")).contains("1.0 s");
        assertThat(devices.timeSpent())
                .containsOnlyKeys("compile", "verify", "time", "idle")
                .allSatisfy((key, time) -> assertThat(time).isPositive());
    }

    @ParameterizedTest
    @CsvSource({"wrong_result_stale, passed_plain", "passed_plain, wrong_result_stale"})
    void aVariantThatDoesNothingIsWrongBeforeOrAfterOneThatWorks(String first, String second) throws Exception {
        for (String fault : List.of(first, second)) {
            assertThat(statuses(faults.job(Job.Purpose.SCREEN, fault))).containsExactly(Sample.statusNamedBy(fault));
        }
    }

    /** The bits of 1.0, of one that is a 128th more, and of 1.25. */
    @ParameterizedTest
    @CsvSource({
        "float16, short, 0x3c00, 0x3c08, 0x3d00, PASSED",
        "bfloat16, short, 0x3f80, 0x3f81, 0x3fa0, PASSED",
        "float32, int, 0x3f800000, 0x3f810000, 0x3fa00000, WRONG_RESULT"
    })
    void withNoToleranceGivenHalfTypesGetALooserOneThanFloat(
            String type, String bits, String right, String near, String far, Status ofNear) throws Exception {
        Sample sample = sample(
                "void f(%s* out) { *out = P == 0 ? %s : P == 1 ? %s : %s; }".formatted(bits, right, near, far),
                "[0, 1, 2]",
                "arguments: [{name: out, type: " + type + ", length: 1, fill: zeros, output: true}]");

        assertThat(statuses(sample.job(Job.Purpose.SCREEN, "1"))).containsExactly(ofNear);
        assertThat(statuses(sample.job(Job.Purpose.SCREEN, "2"))).containsExactly(Status.WRONG_RESULT);
    }

    @Test
    void aCrashInTheFinalRoundTakesOutOnlyItsVariant() throws Exception {
        Map<String, Outcome> outcomes =
                outcomes(faults.job(Job.Purpose.FINAL, "passed_plain", "crashed_segfault", "passed_after_all"));

        assertThat(outcomes)
                .hasSize(3)
                .allSatisfy((fault, outcome) -> assertThat(outcome.status()).isEqualTo(Sample.statusNamedBy(fault)));
    }

    @Test
    void anInterruptEndsAnEndlessVariantAndTheRunnerGoesOn() throws Exception {
        Path mark = folder.resolve("running");
        Job job = sample(
                        "#include <stdio.h>\nvoid f(int* out) { *out = 1; if (P) { fopen(\"" + mark
                                + "\", \"w\"); for (;;); } }",
                        "[0, 1]",
                        ONE_OUTPUT + "limits: {run: 1h}")
                .job(Job.Purpose.SCREEN, "1");
        ExecutorService lane = Executors.newSingleThreadExecutor();
        Future<List<Report>> endless = lane.submit(() -> run(job));
        while (!Files.exists(mark) && !endless.isDone()) {
            Thread.sleep(20);
        }

        lane.shutdownNow();

        assertThatThrownBy(() -> endless.get(20, TimeUnit.SECONDS)).hasCauseInstanceOf(InterruptedException.class);
        blobs = faults.blobs();
        assertThat(statuses(faults.job(Job.Purpose.SCREEN, "passed_plain"))).containsExactly(Status.PASSED);
    }

    @Test
    void aVariantIsNotBlamedForWhatAnEarlierOneLeftInTheProcess() throws Exception {
        Sample sample = sample("""
                #include <stdlib.h>
                void f(int* out) {
                    if (P == 1) setenv("DAMAGE", "", 1);
                    if (P == 2 && getenv("DAMAGE")) abort();
                    *out = 1;
                }""", "[0, 1, 2]", ONE_OUTPUT);

        assertThat(statuses(sample.job(Job.Purpose.SCREEN, "1"))).containsExactly(Status.PASSED);
        assertThat(statuses(sample.job(Job.Purpose.SCREEN, "2"))).containsExactly(Status.PASSED);
    }

    @Test
    void aVariantThatIsRightOnlyOnTheCampaignsInputsFailsTheFinalRound() throws Exception {
        Sample sample =
                sample("""
                void f(int* out, const int* in) {
                    static int first;
                    if (!first) first = *in;
                    *out = P ? first : *in;
                }""", "[0, 1]", ONE_OUTPUT + "  - {name: in, type: int32, length: 1, min: 1, max: 1000000000}\n");

        assertThat(statuses(sample.job(Job.Purpose.SCREEN))).containsOnly(Status.PASSED);
        Map<String, Outcome> outcomes = outcomes(sample.job(Job.Purpose.FINAL));
        assertThat(outcomes.get("0")).isInstanceOf(Outcome.Passed.class);
        assertThat(message(outcomes, "1")).startsWith("on fresh inputs, out[0] is ");
    }

    @Test
    void variantsWithTheSameCodeAreTimedOnceAndAgainInTheNextCampaign() throws Exception {
        Sample sample = sample(
                "void f(int* out) { for (volatile int i = 0; i < 99999; i++) *out = 1; }", "[0, 1, 2]", ONE_OUTPUT);

        Set<Outcome> first = Set.copyOf(outcomes(sample.job(Job.Purpose.SCREEN)).values());
        Set<Outcome> second =
                Set.copyOf(outcomes(sample.job(Job.Purpose.SCREEN)).values());

        assertThat(first).hasSize(1).doesNotContainAnyElementsOf(second);
    }

    @ParameterizedTest
    @CsvSource({
        // The bits of 1.0, of a value within 1% of it, and of NaN.
        "float16, short, 0x3c00, 0x3c05, 0x7e00",
        "bfloat16, short, 0x3f80, 0x3f81, 0x7fc0",
        "float64, long, 0x3ff0000000000000, 0x3ff0100000000000, 0x7ff8000000000000",
        "int8, char, -120, -119, 120",
        "uint64, long, -1000, -2000, 5"
    })
    void theToleranceIsAppliedInTheArraysOwnType(String type, String cType, String right, String near, String wrong)
            throws Exception {
        Sample sample = sample(
                "void f(%s* out) { out[0] = out[1] = %s; out[2] = P == 0 ? %2$s : P == 1 ? %s : %s; }"
                        .formatted(cType, right, near, wrong),
                "[0, 1, 2]",
                "arguments: [{name: out, type: " + type
                        + ", length: 3, fill: zeros, output: true}]\nverify: {rtol: 0.01, atol: 0}");

        Map<String, Outcome> outcomes = outcomes(sample.job(Job.Purpose.SCREEN, "1", "2"));

        assertThat(outcomes.get("1")).isInstanceOf(Outcome.Passed.class);
        assertThat(message(outcomes, "2"))
                .startsWith("out[2] is " + (type.contains("float") ? "NaN, expected 1.0" : wrong));
    }

    @ParameterizedTest
    @CsvSource({
        "int8, -100, 30",
        "uint64, 5, 18446744073709551615",
        "float16, -0.001, 0.001",
        "bfloat16, -3, 9",
        "float32, -1, 1",
        "float64, 0.1, 0.7"
    })
    void aDeviceMakesTheRandomArraysThatTheHostWould(String type, String min, String max) throws Exception {
        Path dump = folder.resolve("dump");
        Sample sample = sample(
                "#include <stdio.h>\nvoid f(int* out, void* in, int width) { FILE* to = fopen(\"" + dump
                        + "\", \"w\"); *out = fwrite(in, width, 999, to); fclose(to); }",
                "[0]",
                ONE_OUTPUT + "  - {name: in, type: %s, length: 999, min: %s, max: %s}\n".formatted(type, min, max)
                        + "  - {name: width, type: int32, value: " + type.replaceAll("\\D", "") + " // 8}");
        Argument.Array array = (Argument.Array) sample.workload().arguments().get(1);
        ByteBuffer onHost = ByteBuffer.allocate((int) array.bytes());
        Contents.of(array, 0, hash -> folder).next(onHost);

        assertThat(statuses(sample.job(Job.Purpose.SCREEN))).containsExactly(Status.PASSED);
        assertThat(dump).hasBinaryContent(onHost.array());
    }

    @Test
    void structsVectorsAndScratchMemoryReachAFunctionAndItsOverrunsAreSeen() throws Exception {
        Sample passing = Sample.shipped("faults/passing-cpu.yaml");
        blobs = passing.blobs();

        for (Job.Purpose purpose : List.of(Job.Purpose.SCREEN, Job.Purpose.FINAL)) {
            Map<String, Outcome> outcomes = outcomes(passing.job(purpose));

            assertThat(outcomes)
                    .hasSize(6)
                    .allSatisfy((fault, outcome) -> assertThat(outcome.status())
                            .as("%s: %s", fault, outcome)
                            .isEqualTo(Sample.statusNamedBy(fault)));
            assertThat(message(outcomes, "wrong_result_past_scratch")).contains("wrote past the end of sum: sum[9]");
        }
    }

    @Test
    void finalistsGetTheSameScratchAddressAndThoseThatADeviceSettlesAlikeAreOneProgram() throws Exception {
        Path log = folder.resolve("addresses");
        Sample sample = sample(
                "#include <stdio.h>\nvoid f(int* out, char* work) { FILE* to = fopen(\"" + log
                        + "\", \"a\"); fprintf(to, \"%p\\n\", work); fclose(to); *out = *work; }",
                "[0, 100000, 200000]",
                ONE_OUTPUT
                        + "  - {name: work, type: int8, length: 1 + 9999 * min(P, sm_count), fill: 5, scratch: true}");

        Map<String, Outcome> outcomes = outcomes(sample.job(Job.Purpose.FINAL));

        // The first run is the reference's, before any finalist is known.
        assertThat(Files.readAllLines(log).stream().skip(1).distinct()).hasSize(1);
        assertThat(outcomes.values().stream()
                        .map(outcome -> ((Outcome.Passed) outcome).code())
                        .distinct())
                .hasSize(2);
    }

    @Test
    void filesGiveTheInputsAndTheRightAnswer() throws Exception {
        writeNpy("in.npy", 1, 2, 3);
        writeNpy("out.npy", 2, 4, 6);
        Sample sample = sample(
                "void f(char* out, char* in, double by) { for (int i = 0; i < 3; i++) out[i] = in[i] * by + P; }",
                "[1, 0]",
                """
                arguments:
                  - {name: out, type: int8, length: 3, fill: zeros, output: true, expected: out.npy}
                  - {name: in, type: int8, length: 3, file: in.npy}
                  - {name: by, type: float32, value: 2}
                """);

        Map<String, Outcome> outcomes = outcomes(sample.job(Job.Purpose.FINAL));

        assertThat(outcomes.get("0")).isInstanceOf(Outcome.Passed.class);
        assertThat(message(outcomes, "1")).isEqualTo("out[0] is 3, expected 2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            void f(float* out) { nonsense }             | COMPILE_ERROR | nonsense
            void f(float* out) { __builtin_trap(); }    | CRASHED       | SIG
            void f(float* out) { *out = 0.0f / 0.0f; }  | WRONG_RESULT  | out[0] is NaN, which is never a right answer
            """)
    void aBaselineThatFailsLeavesNothingMeasured(String source, Status status, String words) throws Exception {
        List<Report> reports = run(
                sample(source, "[0, 1]", ONE_OUTPUT.replace("int32", "float32")).job(Job.Purpose.SCREEN));

        assertThat(reports).singleElement().isInstanceOfSatisfying(Report.ReferenceFailed.class, failed -> {
            assertThat(failed.failure().status()).isEqualTo(status);
            assertThat(failed.failure().message()).contains(words);
        });
    }

    @Test
    void aSeparateReferenceGivesTheAnswerAndNeedsNoneOfTheConstants() throws Exception {
        Files.writeString(folder.resolve("right.c"), "void right(int* out) { *out = 3; }");
        Sample sample = sample(
                "int t[3];\nvoid f(int* out) { *out = t[2] + P; }",
                "[0, 1]",
                ONE_OUTPUT
                        + "constants: [{name: t, type: int32, length: 3, fill: index}]\nverify: {reference: {source: right.c, function: right}}");

        Map<String, Outcome> outcomes = outcomes(sample.job(Job.Purpose.SCREEN));

        assertThat(message(outcomes, "0")).isEqualTo("out[0] is 2, expected 3");
        assertThat(outcomes.get("1")).isInstanceOf(Outcome.Passed.class);
    }

    @Test
    void anAnticipatedVariantIsMeasuredBeforeItsJobComes() throws Exception {
        Path mark = folder.resolve("ran");
        Job job = sample(
                        "#include <sys/stat.h>\nvoid f(int* out) { *out = 1; if (P) mkdir(\"" + mark + "\", 0700); }",
                        "[0, 1]",
                        ONE_OUTPUT)
                .job(Job.Purpose.SCREEN, "1");

        runner().anticipate(job);
        while (!Files.exists(mark)) {
            Thread.sleep(20);
        }

        assertThat(statuses(job)).containsExactly(Status.PASSED);
    }

    @Test
    void anAnswerThatNeedsNoWorkDrawsAWarning() throws Exception {
        List<Report> reports =
                run(sample("void f(int* out) {}", "[0]", ONE_OUTPUT).job(Job.Purpose.SCREEN));

        assertThat(((Report.Screened) reports.get(0)).warnings())
                .singleElement()
                .asString()
                .contains("does nothing would pass");
    }

    @ParameterizedTest
    @CsvSource({"-0.0f, true", "1e-30f, false"})
    void anOutputWhoseRightAnswerIsAllZerosIsNamedInTheOutcome(String last, boolean zero) throws Exception {
        Sample sample = sample(
                "void f(float* out) { for (int i = 0; i < 999; i++) out[i] = 0; out[999] = " + last + "; }",
                "[0]",
                "arguments: [{name: out, type: float32, length: 1000, output: true}]");

        Outcome outcome =
                measurements(run(sample.job(Job.Purpose.SCREEN))).get(0).outcome();

        assertThat(((Outcome.Passed) outcome).symptoms()).isEqualTo(zero ? new Symptoms(false, List.of("out")) : null);
    }

    @Test
    void aSourceThatCannotBeFetchedIsNoVariantsFault() throws Exception {
        Sample sample = sample("void f(int* out) { *out = 77; }", "[0]", ONE_OUTPUT);

        blobs = content -> {
            throw new IOException("the coordinator is away");
        };
        assertThatThrownBy(() -> run(sample.job(Job.Purpose.SCREEN)))
                .isInstanceOf(DeviceFault.class)
                .hasMessageContaining("the coordinator is away");
        blobs = content -> new ByteArrayInputStream(new byte[3]);
        assertThatThrownBy(() -> run(sample.job(Job.Purpose.SCREEN)))
                .isInstanceOf(DeviceFault.class)
                .hasMessageContaining("does not match its hash");
        blobs = sample.blobs();
        assertThat(statuses(sample.job(Job.Purpose.SCREEN))).containsExactly(Status.PASSED);
    }

    @Test
    void aCompileThatNeverEndsTimesOutAndTheNextVariantRuns() throws Exception {
        Path pipe = folder.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        Sample sample = sample(
                "#if P == 1\n__asm__(\".incbin \\\"" + pipe + "\\\"\");\n#endif\nvoid f(int* out) { *out = 1; }",
                "[0, 1, 2]",
                ONE_OUTPUT + "limits: {compile: 3s}");

        Map<String, Outcome> outcomes = outcomes(sample.job(Job.Purpose.SCREEN, "1", "2"));

        assertThat(outcomes.get("1"))
                .isEqualTo(new Outcome.Failed(
                        Status.TIMED_OUT, Outcome.Phase.COMPILE, "still compiling after 3.0 s (limits.compile)"));
        assertThat(outcomes.get("2")).isInstanceOf(Outcome.Passed.class);
    }

    @Test
    void aVariantFarTooSlowToWinTimesOutEarlyUnlessItIsTheBaseline() throws Exception {
        // The job names the last as its baseline.
        Sample sample = sample(
                "#include <unistd.h>\nvoid f(int* out) { static int calls; if (P == 2) pause();"
                        + " if (P == 3 && calls++ == 0) usleep(1500000); *out = 1; }",
                "[1, 2, 3]",
                ONE_OUTPUT);
        Map<String, Outcome> outcomes = new HashMap<>();
        Job.Id id = new Job.Id("early", 0, 0);
        for (String value : List.of("1", "2", "3")) {
            Job job = sample.job(Job.Purpose.SCREEN, value);
            outcomes.putAll(outcomes(new Job(
                    id, job.purpose(), job.workload(), job.limits(), job.entries(), null, true, 1, false, null, 2L)));
        }

        assertThat(message(outcomes, "2"))
                .matches("still running after [1-9]\\.\\d+ s, which is far too slow to win.*");
        assertThat(outcomes.get("3")).isInstanceOf(Outcome.Passed.class);
    }

    public static final String ONE_OUTPUT =
            "arguments:\n  - {name: out, type: int32, length: 1, fill: zeros, output: true}\n";

    private Sample sample(String source, String values, String rest) throws IOException {
        Sample sample = Sample.write(folder, "f.c", source, "function: f\nparameters: {P: " + values + "}\n" + rest);
        blobs = sample.blobs();
        return sample;
    }

    private void writeNpy(String name, int... bytes) throws IOException {
        String header = "{'descr': '|i1', 'fortran_order': False, 'shape': (" + bytes.length + ",), }\n";
        String file = "\u0093NUMPY\1\0" + (char) header.length() + "\0" + header + new String(bytes, 0, bytes.length);
        Files.writeString(folder.resolve(name), file, StandardCharsets.ISO_8859_1);
    }

    private Map<String, Outcome> outcomes(Job job) throws Exception {
        Map<Long, String> names = job.entries().stream().collect(Collectors.toMap(Job.Entry::index, Sample::lastValue));
        return measurements(run(job)).stream()
                .collect(Collectors.toMap(each -> names.get(each.index()), Measurement::outcome));
    }

    private List<Status> statuses(Job job) throws Exception {
        return outcomes(job).values().stream().map(Outcome::status).toList();
    }

    private static String message(Map<String, Outcome> outcomes, String name) {
        assertThat(outcomes.get(name)).isInstanceOf(Outcome.Failed.class);
        return ((Outcome.Failed) Objects.requireNonNull(outcomes.get(name))).message();
    }
}
