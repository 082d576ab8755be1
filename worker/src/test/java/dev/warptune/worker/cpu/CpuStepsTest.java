package dev.warptune.worker.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.message.Job;
import dev.warptune.common.message.Measurement;
import dev.warptune.common.message.Report;
import dev.warptune.common.npy.Npy;
import dev.warptune.common.outcome.FinalistTimings;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.worker.devices.Sample;
import dev.warptune.worker.inputs.Contents;
import dev.warptune.worker.pipeline.OpenDevices;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Steps, views, files and fills, with C functions that really run. */
@Needs(Prerequisite.CC)
class CpuStepsTest {
    @TempDir
    Path folder;

    private List<Outcome> run(Job.Purpose purpose, String source, String campaign) throws Exception {
        Sample sample = Sample.write(folder, "k.c", source, campaign);
        List<Measurement> measured = new ArrayList<>();
        try (OpenDevices devices = new CpuBackend()
                .open(
                        List.of("cpu"),
                        Duration.ZERO,
                        Optional.empty(),
                        sample.blobs(),
                        Files.createTempDirectory(folder, "scratch"))) {
            devices.runners()
                    .get(0)
                    .run(
                            sample.job(purpose),
                            report -> measured.addAll(
                                    report instanceof Report.Screened screened
                                            ? screened.measurements()
                                            : ((Report.FinalRound) report).measurements()));
        }
        return measured.stream()
                .sorted(Comparator.comparingLong(Measurement::index))
                .map(Measurement::outcome)
                .toList();
    }

    private void save(String name, ElementType type, int... values) throws IOException {
        byte[] header = Npy.header(type, values.length);
        ByteBuffer file = ByteBuffer.allocate(header.length + values.length * type.bytes())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(header);
        for (int value : values) {
            if (type.bytes() == 1) {
                file.put((byte) value);
            } else {
                file.putInt(value);
            }
        }
        Files.write(folder.resolve(name), file.array());
    }

    @Test
    void stepsRunInOrderShareTheSourcesVariablesAndCountTheirRepeats() throws Exception {
        save("digits.npy", ElementType.INT32, 90128, 1, 2, 3);
        List<Outcome> outcomes = run(Job.Purpose.FINAL, """
    static int digits;
    void begin(void) { if (digits) __builtin_trap(); digits = 9; }
    void append(int *cell, int digit) { digits = 10 * digits + digit, *cell = digit + 1; }
    void end(int *out) { *out = 10 * digits + 8, digits = 0; }
    """, """
    options: -O1
    parameters: {TIMES: [3, 2]}
    arguments:
      - {name: out, type: int32, expected: digits.npy}
      - {name: cell, view: {of: out, offset: step + 1}}
      - {name: digit, type: int32, value: step}
    steps:
      - {function: begin, arguments: []}
      - {function: append, arguments: [cell, digit], repeat: TIMES}
      - {function: end, arguments: [out]}
    """);

        List<FinalistTimings.StepTime> steps = Objects.requireNonNull(((Outcome.Passed) outcomes.get(0)).timings())
                .steps();
        assertThat(steps)
                .map(step -> step.function() + " " + step.launches())
                .containsExactly("begin 1", "append 3", "end 1");
        assertThat(steps.stream().mapToDouble(FinalistTimings.StepTime::share).sum())
                .isCloseTo(1, org.assertj.core.api.Assertions.within(1e-9));
        assertThat(((Outcome.Failed) outcomes.get(1)).message()).startsWith("out[0] is 9018, expected 90128");
    }

    @Test
    void eachVariantGetsTheFilesThatItsParametersNameAndIsHeldToThem() throws Exception {
        save("in-up.npy", ElementType.INT32, 1, 2, 3);
        save("in-down.npy", ElementType.INT32, 3, 2, 1);
        save("out-up.npy", ElementType.INT32, 2, 4, 6);
        save("out-down.npy", ElementType.INT32, 6, 4, 2);
        assertThat(run(
                        Job.Purpose.SCREEN,
                        "void k(int *out, const int *in) { for (int i = 0; i < 3; i++) out[i] = 2 * in[FLIP ? 2 - i : i]; }",
                        """
    function: k
    parameters: {FLIP: [0, 1], ORDER: [up, down]}
    arguments:
      - {name: out, type: int32, expected: "out-${ORDER}.npy"}
      - {name: in, type: int32, file: "in-${ORDER}.npy"}
    """))
                .map(Outcome::status)
                .containsExactly(Status.PASSED, Status.PASSED, Status.WRONG_RESULT, Status.WRONG_RESULT);
    }

    /** The bits are those of the OCP 8-bit floating point specification. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    FLOAT8_E4M3 | 0x58 | 0x59, 0x5a, 0x7f | out[0] is 20.0, expected 16.0
    FLOAT8_E5M2 | 0x4c | 0x4d, 0x4e, 0x7f | out[0] is 24.0, expected 16.0
    """)
    void anFp8OutputMayBeOneStepOffButNotTwoOrNaN(ElementType type, int right, String given, String message)
            throws Exception {
        save("right.npy", type, right);
        List<Outcome> outcomes =
                run(Job.Purpose.SCREEN, "void k(unsigned char *out) { *out = BITS; }", """
    function: k
    parameters: {BITS: [%s]}
    arguments: [{name: out, type: %s, expected: right.npy, atol: 0}]
    """.formatted(given, type));

        assertThat(outcomes.get(0).status()).isEqualTo(Status.PASSED);
        assertThat(((Outcome.Failed) outcomes.get(1)).message()).startsWith(message);
        assertThat(((Outcome.Failed) outcomes.get(2)).message()).startsWith("out[0] is NaN");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    float8_e4m3 | fill: normal, std: 300
    float8_e5m2 | min: -100, max: 100
    float16 | fill: normal, mean: 5
    bfloat16 | fill: normal, std: 0.02
    float32 | fill: normal
    """)
    void theDeviceMakesTheSameInputsAsTheHost(String type, String fill) throws Exception {
        String campaign = """
    function: k
    parameters: {P: [1]}
    arguments:
      - {name: in, type: %1$s, length: 5000, %2$s}
      - {name: out, type: %1$s, length: 5000, output: true, rtol: 0, atol: 0}
    """.formatted(type, fill);
        Argument.Array input = Sample.write(folder, "k.c", "", campaign)
                .workload()
                .arguments()
                .get(0)
                .arrays()
                .get(0);
        ByteBuffer elements = ByteBuffer.allocate((int) input.bytes());
        Contents.of(input, 0, file -> folder).next(elements);
        Files.write(folder.resolve("in.npy"), Npy.header(input.type(), input.length()));
        Files.write(folder.resolve("in.npy"), elements.array(), StandardOpenOption.APPEND);

        assertThat(run(
                        Job.Purpose.SCREEN,
                        "void k(void *in, void *out) { __builtin_memcpy(out, in, " + input.bytes() + "); }",
                        campaign.replace("output: true", "expected: in.npy")))
                .map(Outcome::status)
                .containsExactly(Status.PASSED);
    }
}
