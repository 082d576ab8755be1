package dev.warptune.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The warnings that need no device. Those with --compile use real NVRTC. */
@SuppressWarnings("NullAway.Init")
@Timeout(120)
@Needs({Prerequisite.CC, Prerequisite.NVRTC})
class CheckTest {
    private static final String CAMPAIGN = """
            name: k
            kernel: {source: k.cu, function: k<KEPT>, options: [-lineinfo]}
            parameters: {BLOCK: [64, 128], KEPT: [4, 48], FORM: [0, 1]}
            launch: {block: BLOCK, grid: 1}
            arguments:
              - {name: out, type: float32, length: 4, output: true}
              - {name: in, type: float32, length: 4, fill: random}
            baseline: {KEPT: 4}
            """;

    /** Neither sinf, whose slow path multiplies doubles, nor printf, which widens its floats, is to draw a warning. */
    private static final String KERNEL = """
            __noinline__ __device__ float damp(float x) { return x * 0.9f; }
            template <int KEPT> __global__ void __launch_bounds__(1024, 2) k(volatile float* out, const volatile float* in) {
                float kept[KEPT];
                for (int i = 0; i < KEPT; i++) kept[i] = in[i];
                for (int i = 0; i < KEPT; i++) out[i] = kept[i];
                if (KEPT == 48 && FORM) out[1] = 2;
                printf("%f", damp(sinf(*out)));
            }""";

    @TempDir
    Path folder;

    @Test
    void aCleanCampaignDrawsNoWarningThoughOneParameterMattersOnlyFarFromTheBaseline() throws Exception {
        Typed check = check(KERNEL, CAMPAIGN, "--compile");

        assertThat(check.warnings()).isEmpty();
        assertThat(check.err()).isEmpty();
    }

    @Test
    void aT1FileCompilesAsItIsAndIsStillCountedWithoutItsSource() throws Exception {
        Path t1 = Files.writeString(folder.resolve("fill.json"), """
                {"ConfigurationSpace": {"TuningParameters": [{"Name": "B", "Type": "int", "Values": "[32, 64, 96]"}],
                                        "Conditions": [{"Parameters": ["B"], "Expression": "128 % B == 0"}]},
                 "KernelSpecification": {"Language": "CUDA", "KernelName": "fill", "KernelFile": "fill.h",
                   "LocalSize": {"X": "B"}, "GlobalSize": {"X": "128 // B"},
                   "Arguments": [{"Name": "table", "Type": "float", "Size": 128, "MemType": "Constant", "FillValue": 2}]}}""");

        Typed absent = Typed.run("check", t1);
        assertThat(absent.out()).contains("fill");
        assertThat(List.of(
                        absent.json().path("combinations").asInt(),
                        absent.json().path("variants").asInt()))
                .containsExactly(3, 2);
        assertThat(absent.err()).contains("'fill.h' is absent").doesNotContain("no argument is an output");
        assertThatThrownBy(() -> Typed.run("check", t1, "--compile")).hasMessageContaining("'fill.h' is absent");

        Files.writeString(
                folder.resolve("fill.h"),
                "__constant__ float table[128];\n__global__ void fill(float* x) { x[blockIdx.x * B + threadIdx.x] += table[threadIdx.x]; }");
        assertThat(Typed.run("check", t1, "--compile").warnings()).isEmpty();
    }

    @Test
    void aSourcePastedFromAWebPageOrWithOldLineEndsCompiles() throws Exception {
        String pasted = "// first\n" + KERNEL.replace("float kept", "float\u00a0kept");

        assertThat(check(pasted.replace('\n', '\r'), CAMPAIGN, "--compile").warnings())
                .isEmpty();
    }

    @Test
    void compilingShowsDoublesSpillsAndAParameterWithNoEffect() throws Exception {
        String kernel = KERNEL.replace("0.9f", "0.9").replace("&& FORM", "&& FORM < 2");
        String campaign = CAMPAIGN.replace("KEPT: 4}", "KEPT: 48}");

        assertThat(check(kernel, campaign).warnings()).isEmpty();
        assertThat(check(kernel, campaign, "--compile").warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("the baseline", "double-precision"),
                        warning -> assertThat(warning).contains("the baseline", "spills"),
                        warning -> assertThat(warning).startsWith("FORM changes neither"));
    }

    @Test
    void aDebugBuildFilesOfZerosAndAnUnusedParameterNeedNoCompiler() throws Exception {
        save("zeros.npy", 0);

        Typed check =
                check(KERNEL.replace("FORM", "FROM"), withFiles("zeros.npy").replace("-lineinfo", "-G"));

        assertThat(check.warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).startsWith("-G "),
                        warning -> assertThat(warning).startsWith("the input in is all zero"),
                        warning -> assertThat(warning).startsWith("the reference output is all zero in out"),
                        warning -> assertThat(warning).startsWith("FORM changes neither"));
        assertThat(check.err()).startsWith("warning: -G ");
    }

    @Test
    void aFileWithOneNumberThatIsNotZeroIsData() throws Exception {
        save("data.npy", 2);

        assertThat(check(KERNEL, withFiles("data.npy")).warnings()).isEmpty();
    }

    @Test
    void aCampaignWithNoOutputIsWarnedOf() throws Exception {
        assertThat(check(KERNEL, CAMPAIGN.replace(", output: true", "")).warnings())
                .singleElement()
                .asString()
                .startsWith("no argument is an output");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cu", "c"})
    void anArrayOfOneKindOfFloatIsRefusedForAPointerToAnother(String language) {
        assertThatThrownBy(() -> fitted(language, "const real* __restrict__ in", "type: float16, length: 4"))
                .hasMessageEndingWith("argument in is an array of float16, but parameter 2 of k points to float32");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cu", "c"})
    void integersOfAnotherWidthAreWarnedOfButNotHalvesInShortsOrAnythingInStructs(String language) throws Exception {
        assertThat(fitted(language, "const int* in", "type: int64, length: 4").warnings())
                .singleElement()
                .asString()
                .startsWith("argument in is an array of int64, but parameter 2 of k points to integers of 32 bits");
        assertThat(fitted(language, "unsigned short* in", "type: float16, length: 4")
                        .warnings())
                .isEmpty();
        assertThat(fitted(language, "pair* in", "type: float32, length: 4").warnings())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cu | argument in has 8 bytes aligned to 4, but parameter 2 of k has 16 aligned to 8
            c  | the fields given for pair take 8 bytes aligned to 4, and the type does not
            """)
    void aStructOfAnotherSizeThanTheCompilersIsRefused(String language, String words) {
        String fields = "type: pair, fields: [{name: a, type: int32, value: 1}, {name: b, type: float32, value: 1}]";

        assertThatThrownBy(() -> fitted(language, "pair in", fields)).hasMessageContaining(words);
    }

    /** Checks a function whose second parameter and argument are these. */
    private Typed fitted(String language, String parameter, String keys) throws Exception {
        boolean cuda = language.equals("cu");
        Files.writeString(
                folder.resolve("fit." + language),
                "typedef float real; typedef struct { int a; double b; } pair;\n"
                        + (cuda ? "extern \"C\" __global__ " : "") + "void k(unsigned* out, " + parameter
                        + ") { *out = P; }");
        String campaign = """
                name: k
                kernel: {source: fit.%s, function: k}
                parameters: {P: [1]}
                arguments: [{name: out, type: int32, length: 1, output: true}, {name: in, %s}]
                """.formatted(language, keys);
        return check("", campaign + (cuda ? "launch: {block: 1, grid: 1}" : ""), "--compile");
    }

    private static String withFiles(String file) {
        return CAMPAIGN.replace("fill: random", "file: " + file).replace("output: true", "expected: " + file);
    }

    private void save(String name, float last) throws IOException {
        byte[] header =
                "{'descr': '<f4', 'fortran_order': False, 'shape': (4,)}\n".getBytes(StandardCharsets.ISO_8859_1);
        ByteBuffer file = ByteBuffer.allocate(10 + header.length + 16).order(ByteOrder.LITTLE_ENDIAN);
        file.put("\u0093NUMPY\1\0".getBytes(StandardCharsets.ISO_8859_1))
                .putShort((short) header.length)
                .put(header);
        Files.write(folder.resolve(name), file.putFloat(file.limit() - 4, last).array());
    }

    private Typed check(String kernel, String campaign, String... options) throws Exception {
        Files.writeString(folder.resolve("k.cu"), kernel);
        Path file = Files.writeString(folder.resolve("k.yaml"), campaign);
        return Typed.run(
                Stream.concat(Stream.of("check", file), Stream.of(options)).toArray());
    }
}
