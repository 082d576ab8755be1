package dev.warptune.worker.toolchain.cubin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.workload.Language;
import dev.warptune.common.workload.Limits;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.devices.DryCompile;
import dev.warptune.worker.devices.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real NVRTC and nvcc on what operations need of a compiler. */
@Needs(Prerequisite.NVRTC)
class StepsCompileTest {
    private static final String REST = """
    parameters: {P: [0, 1]}
    launch: {block: 128, grid: 1}
    arguments: [{name: out, type: float32, length: 64, output: true}]
    """;

    @TempDir
    Path folder;

    private List<Compiled> compile(String arch, String source, String campaign) throws IOException {
        Sample sample = Sample.write(folder, "k.cu", source, campaign);
        try (DryCompile compiler = new DryCompile(
                Language.CUDA, Limits.DEFAULT, arch, sample.blobs(), Files.createTempDirectory(folder, "scratch"))) {
            return sample.entries().stream()
                    .map(entry -> compiler.compile(
                            sample.workload(), sample.workload().kernel(), entry.variant()))
                    .toList();
        }
    }

    private static String message(Compiled compiled) {
        return ((Compiled.Rejected) compiled).failure().message();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    sm_90 | wgmma.fence.sync.aligned;
    sm_100 | tcgen05.fence::before_thread_sync;
    """)
    void anInstructionOfOneArchitectureCompilesWithNoFlagThereAndOnlyThere(String arch, String instruction)
            throws IOException {
        String source = "__global__ void k(float* out) { if (P) asm volatile(\"" + instruction + "\"); }";

        assertThat(compile(arch, source, "function: k\n" + REST)).hasOnlyElementsOfType(Compiled.Binary.class);
        assertThat(message(compile("sm_80", source, "function: k\n" + REST).get(1)))
                .contains(".target");
    }

    @Test
    void aSourceThatTestsForSuchFeaturesGetsThem() throws IOException {
        assertThat(compile(
                        "sm_90",
                        "#ifndef __CUDA_ARCH_FEAT_SM90_ALL\n#error\n#endif\n__global__ void k(float* out) {}",
                        "function: k\n" + REST))
                .hasOnlyElementsOfType(Compiled.Binary.class);
    }

    @Test
    void eachVariantIsCompiledWithItsOwnOptions() throws IOException {
        List<Compiled> compiled = compile(
                "sm_90",
                """
    __global__ void k(float* out) {
        float held[48];
        for (int i = 0; i < 48; i++) held[i] = __ldcv(out + i);
        for (int i = 0; i < 48; i++) __stwt(out + i, held[47 - i] / held[i]);
    }""",
                "function: k\n  options: ['--maxrregcount=${REGS}', '--prec-div=${EXACT}']\n"
                        + REST.replace("P: [0, 1]", "REGS: [24, 128], EXACT: [true, false]"));

        assertThat(List.of(compiled.get(1), compiled.get(3)))
                .map(each -> ((Compiled.Binary) each).spills().storeBytes() > 0)
                .containsExactly(true, false);
        assertThat(compiled).map(each -> ((Compiled.Binary) each).code()).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"nvrtc", "nvcc"})
    @Needs(Prerequisite.NVCC)
    void onlyTheStepsThatRunAreCompiledAndEachIsMatchedToItsOwnArguments(String compiler) throws IOException {
        List<Compiled> compiled = compile("sm_90", """
    __global__ void first(float* out) {}
    #if P == 1
    template <int A, int B> __global__ void second(float* out, int n) {}
    #elif P == 2
    template <int A, int B> __global__ void second(float* out) {}
    #endif""", "compiler: " + compiler + """

    parameters: {P: [0, 1, 2, 3]}
    arguments: [{name: out, type: float32, length: 64, output: true}, {name: n, type: int32, value: 1}]
    steps:
      - {function: first, arguments: out, launch: {block: 1, grid: 1}}
      - {function: "second<P, 2>", launch: {block: 1, grid: 1}, when: P > 0}
    """);

        assertThat(((Compiled.Binary) compiled.get(0)).functions())
                .map(Compiled.Binary::entry)
                .containsExactly("_Z5firstPf");
        assertThat(((Compiled.Binary) compiled.get(1)).functions())
                .map(Compiled.Binary::entry)
                .containsExactly("_Z5firstPf", "_Z6secondILi1ELi2EEvPfi");
        assertThat(message(compiled.get(2))).isEqualTo("second<P, 2> takes 1 parameters, but it is given 2 arguments");
        assertThat(message(compiled.get(3))).startsWith("k.cu has no __global__ function named second<3, 2>");
    }
}
