package dev.warptune.common.campaign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.npy.NpyFiles;
import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Input that is too large, endless or damaged ends in a message. */
class LimitsTest {
    private static final String COSTLY = "sum(i % 2 for i in range(200000))";

    @TempDir
    Path folder;

    private static void assertRefused(Sample sample, String cause) {
        assertThatThrownBy(sample::local).isInstanceOf(Problem.class).hasMessageContaining(cause);
    }

    /** Gives how many were refused. */
    private static int readOrRefused(int rounds, IntFunction<Sample> samples) {
        int refused = 0;
        for (int round = 0; round < rounds; round++) {
            Sample sample = samples.apply(round);
            try {
                sample.read();
            } catch (Problem problem) {
                assertThat(problem.getMessage()).startsWith(sample.file() + ":");
                refused++;
            }
        }
        return refused;
    }

    @Test
    void yamlThatNeverEndsIsRefused() {
        Sample sample = Sample.in(folder);

        assertRefused(sample.plus("timing: &a {<<: *a}"), "the anchor &a is used within itself");
    }

    @Test
    void expressionsThatAreEachWithinTheLimitAreBoundedTogether() {
        Sample sized = Sample.in(folder).with("n: 4096", "n: range(4, 4001, 4)");

        assertRefused(sized.with("length: 64", "length: " + COSTLY + " % 7 + 1"), "limit of 20000000 steps");
        assertRefused(sized.with("4001, 4)", "4001, 4)\n  m: " + COSTLY), "limit of 20000000 steps");
        assertRefused(Sample.in(folder).withoutBaseline().with("value: n", "value: 2**40 + " + COSTLY), "int32 holds");
    }

    @Test
    void aT1FileWithEndlessFieldsIsRefused() throws IOException {
        String fields = IntStream.range(0, 300).mapToObj(i -> "k" + i + ": 1, ").collect(Collectors.joining());

        assertRefused(T1Test.smooth(folder).with("\"Language", fields + "\"Language"), "limit of 256");
    }

    @Test
    void aMissingNumberIsNoWord() {
        assertRefused(Sample.in(folder).with("[1, 2, 4]", "[1, null, 4]"), "null is not a number");
    }

    @Test
    void aSourceThatNoCompilerCouldTakeIsRefusedByItsCause() {
        Sample sample = Sample.in(folder);

        assertRefused(sample.beside("lookup.cu", "int x;".getBytes(StandardCharsets.UTF_16)), "save it as UTF-8");
        assertRefused(sample.beside("lookup.cu", "#include <a>\n".repeat(250_001)), "past the limit of 500000");
    }

    @Test
    void aSourceWithCarriageReturnsAloneHasItsLines() {
        Sample sample = Sample.in(folder).beside("lookup.cu", "// old\rint x = PLACEMENT;\r");

        assertThat(sample.read().unusedParameters()).isEmpty();
    }

    @Test
    void jsonMayHaveLinesOfComment() throws IOException {
        Sample smooth = T1Test.smooth(folder);
        Sample commented = new Sample(
                folder,
                "// a problem\n"
                        + smooth.with("  \"General", "  // its \"name\": [\n  \"General")
                                .text());

        assertThat(commented.workload()).isEqualTo(smooth.workload());
    }

    @Test
    void aMangledT1FileIsReadOrRefused() throws IOException {
        Mangler mangler = new Mangler(1);
        String whole = T1Test.smooth(folder)
                .with(
                        "\"General\"",
                        "\"Budget\": [{\"Type\": \"TuningDuration\", \"BudgetValue\": 2}], \"BenchmarkConfig\": {\"WIDTH\": 2}, \"Search\": {\"Name\": \"Random\", \"Attributes\": [{\"Name\": \"seed\", \"Value\": 2}]}, \"General\"")
                .with(
                        "\"Arguments\"",
                        "\"ProblemSize\": [9, 2], \"GridDivX\": [\"bx\"], \"ReferenceArguments\": [{\"TargetName\": \"out\", \"FillType\": \"Generator\", \"DataSource\": \"i\"}], \"Arguments\"")
                .text();

        assertThat(readOrRefused(1_000, round -> new Sample(folder, mangler.mangle(whole))))
                .isBetween(200, 900);
    }

    @Test
    void aDamagedArrayFileIsReadOrRefused() {
        Random random = new Random(2);
        byte[] whole = NpyFiles.of("<u4", false, "(2, 2)", new byte[16]);
        Sample sample = Sample.in(folder).with("type: uint32, length: n}", "type: uint32, file: a.npy}");

        int refused = readOrRefused(400, round -> {
            byte[] damaged = Arrays.copyOf(whole, round % 4 == 0 ? random.nextInt(1, whole.length) : whole.length);
            damaged[random.nextInt(damaged.length)] =
                    (byte) (round % 2 == 0 ? random.nextInt() : '0' + random.nextInt(10));
            return sample.beside("a.npy", damaged);
        });

        assertThat(refused).isBetween(150, 399);
    }

    @Test
    void anySourceTextIsScanned() {
        Random random = new Random(3);
        List<String> pieces = List.of(
                "#include ",
                "#define A ",
                "#if ",
                "#endif",
                "\"",
                "<",
                ">",
                "\n",
                "\r",
                "\\",
                "/*",
                "*/",
                "//",
                "'",
                "..",
                "/",
                "\0",
                "é",
                "lookup.cu",
                "A");
        Sample sample = Sample.in(folder.resolve("a/b/c"));

        int refused = readOrRefused(
                300,
                round -> sample.beside(
                        "lookup.cu",
                        String.join(
                                "",
                                random.ints(30, 0, pieces.size())
                                        .mapToObj(pieces::get)
                                        .toList())));

        assertThat(refused).isZero();
    }
}
