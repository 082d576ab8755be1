package dev.warptune.worker.compile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.content.Blobs;
import dev.warptune.common.message.Job;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.workload.Limits;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.worker.cuda.CudaBackend;
import dev.warptune.worker.devices.Sample;
import dev.warptune.worker.source.BlobFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real NVRTC, with no GPU. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
@Timeout(120)
@Needs(Prerequisite.NVRTC)
class CudaCompileTest {
    private static final String ONE_OUTPUT =
            "launch: {block: 32, grid: 1}\narguments:\n  - {name: out, type: float32, length: 32, output: true}\n";

    private volatile Blobs blobs;
    private CompilePool pool;
    /** A second pool, which has compiled nothing together. */
    private CompilePool separately;

    @TempDir
    Path folder;

    @BeforeAll
    void start(@TempDir Path scratch) {
        BlobFolder fetched = new BlobFolder(content -> blobs.open(content), scratch);
        pool = new CompilePool(new CudaBackend().toolchains(), 1, fetched, scratch);
        separately = new CompilePool(new CudaBackend().toolchains(), 1, fetched, scratch);
    }

    @AfterAll
    void stop() {
        pool.close();
        separately.close();
    }

    @ParameterizedTest
    @CsvSource({"lookup/lookup.yaml, 41, 24", "matmul/matmul.yaml, 29, 5"})
    void variantsThatShareATranslationUnitHaveTheMachineCodeThatTheyHaveAlone(String campaign, int stride, int count)
            throws Exception {
        Sample sample = Sample.shipped(campaign);
        List<Job.Entry> entries = sample.entries().stream()
                .filter(each -> each.index() % stride == 0)
                .limit(count)
                .toList();

        List<Compiled.Binary> shared = binaries(compile(sample, entries, Urgency.NOW));
        List<Compiled.Binary> alone = binaries(compile(sample, entries, Urgency.FIRST));

        assertThat(images(shared)).isLessThan(count);
        assertThat(images(alone)).isEqualTo(count);
        for (int i = 0; i < count; i++) {
            assertSameCode(shared.get(i), alone.get(i));
        }
        assertThat(alone).extracting(Compiled.Binary::code).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_80", "sm_90"})
    void variantsThatDifferOnlyInWhichVariableTheyReadAreNotTakenForTheSameCode(String arch) throws Exception {
        Sample sample = sample(
                "__device__ float a = 1, b = 2;\n__global__ void k(float* out) { *out = P ? a - 3 * b : b - 3 * a; }",
                "k",
                "{P: [0, 1]}",
                "");

        assertThat(binaries(compile(sample, sample.entries(), Urgency.FIRST, arch)))
                .extracting(Compiled.Binary::code)
                .doesNotHaveDuplicates();
    }

    @Test
    void oneBadVariantFailsNoNeighbourAndItsMessageNamesItsLine() throws Exception {
        List<Compiled> results = compile(
                "#include <cuda_fp16.h>\n__global__ void k(float* out) {\n  static_assert(P != 5);\n  *out = P;\n}",
                "k",
                "{P: 'range(8)'}",
                "");

        assertThat(results).filteredOn(Compiled.Binary.class::isInstance).hasSize(7);
        assertThat(failure(results.get(5)).message()).startsWith("k.cu(3): error: static assertion failed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "__global__ void k(float* out) { static float last; *out = last; last = P; }",
                "__device__ float a, b;\n__global__ void k(float* out) { *out = P % 2 ? a : b; }",
                "__constant__ float a[P + 1];\n__global__ void k(float* out) { *out = a[threadIdx.x]; }",
                "__global__ void k(float* out) { printf(P ? \"one\" : \"other\"); }",
                "__device__ float exp(short x) { return P; }\n__global__ void k(float* out) { *out = exp(*out); }",
                "#ifndef ONCE\n#define ONCE P\n#endif\n__global__ void k(float* out) { *out = sinf(*out) / (ONCE + 3); }"
            })
    void whatSharingCouldChangeComesOutAsItDoesAlone(String source) throws Exception {
        Sample sample = sample(source, "k", "{P: 'range(5)'}", "");

        List<Compiled.Binary> together = binaries(compile(sample, sample.entries(), Urgency.NOW));
        List<Compiled.Binary> alone = binaries(compile(sample, sample.entries(), Urgency.FIRST));

        for (int i = 0; i < alone.size(); i++) {
            assertSameCode(together.get(i), alone.get(i));
        }
    }

    @Test
    void aParameterThatTheSourceNeverUsesCostsNoCompile() throws Exception {
        Sample sample = Sample.shipped("lookup/lookup-launch-only.yaml");

        List<Job.Entry> entries = sample.entries().stream()
                .filter(each -> each.variant().config().toString().matches(".*VEC=2,UNROLL=[12],PLACEMENT=l1"))
                .toList();

        List<Compiled.Binary> binaries = binaries(compile(sample, entries, Urgency.FIRST));

        assertThat(binaries).hasSize(64);

        assertThat(binaries.stream().map(Compiled.Binary::image).distinct()).hasSize(2);
    }

    @Test
    void aParameterMayShareItsNameWithTheTemplateParameterThatItFills() throws Exception {
        List<Compiled> results = compile(
                "#include <cuda_fp16.h>\ntemplate <class T, int N = (2 > 1)> __global__ void k(float* out) { *out = T(N) * T_float; }",
                "k<T, N>",
                "{T: [float], N: 'range(6)'}",
                "");

        assertThat(binaries(results))
                .extracting(Compiled.Binary::code)
                .hasSize(6)
                .doesNotHaveDuplicates();
    }

    @Test
    void templatesInNamespacesTakeParametersNamedLikeThoseOfTheHeaders() throws Exception {
        Files.writeString(folder.resolve("local.h"), "#include <cuda_bf16.h>\nconstexpr int TWICE = 2 * N;");

        List<Compiled> results = compile(
                """
                #include <cuda_fp16.h>
                #include <cuda/std/type_traits>
                #include "local.h"
                namespace a::b {
                __constant__ float bias[1];
                template <typename E, int COUNT> __global__ void k(float* out) {
                    static_assert(TWICE == 2 * COUNT && cuda::std::is_same_v<E, T>);
                    *out = float(E(*out)) * COUNT + bias[0];
                }
                }""",
                "a::b::k<T, N>",
                "{T: [half, float], N: [3]}",
                "constants: [{name: bias, type: float32, length: 1}]");

        assertThat(binaries(results))
                .extracting(Compiled.Binary::entry)
                .containsExactly("_ZN1a1b1kI6__halfLi3EEEvPf", "_ZN1a1b1kIfLi3EEEvPf");
    }

    @Test
    void aMisspeltTemplateGivesOneLineThatNamesIt() throws Exception {
        List<Compiled> results = compile(
                "namespace a::b { template <typename E> __global__ void k(float* out) {} }",
                "a::b::q<T>",
                "{T: [float]}",
                "");

        assertThat(failure(results.get(0)).message())
                .startsWith("k.cu has no __global__ function named a::b::q<float>")
                .hasLineCount(1);
    }

    @Test
    void aPragmaTakesItsCountFromAParameter() throws Exception {
        List<Compiled.Binary> binaries = binaries(compile(
                "__global__ void k(float* out) {\n#pragma unroll U\nfor (int i = 0; i < blockDim.x; i++) out[i] *= out[i + 7];\n}",
                "k",
                "{U: [1, 16]}",
                ""));

        assertThat(instructions(binaries.get(1)).length).isGreaterThan(2 * instructions(binaries.get(0)).length);
    }

    @Test
    void texturesCompileThoughTheMinimalHeaderLacksThem() throws Exception {
        assertThat(binaries(compile(
                        "__global__ void k(float* out) { *out = tex1D<float>(*(cudaTextureObject_t*)out, P); }",
                        "k",
                        "{P: [1]}",
                        "")))
                .hasSize(1);
    }

    @Test
    void spillsAreThoseOfEachVariant() throws Exception {
        List<Compiled.Binary> binaries = binaries(compile("""
                __global__ void __launch_bounds__(1024, 2) k(volatile float* out) {
                    float held[P];
                #pragma unroll
                    for (int i = 0; i < P; i++) held[i] = out[i];
                #pragma unroll
                    for (int i = 0; i < P; i++) out[i] = held[P - 1 - i];
                }""", "k", "{P: [2, 3, 100, 4, 5]}", ""));

        assertThat(binaries)
                .extracting(binary -> binary.spills().storeBytes() > 0)
                .containsExactly(false, false, true, false, false);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kk(float* out, int n)          | COMPILE   | k.cu has no __global__ function named k
            k(float* out)                  | ARGUMENTS | k takes 1 parameters, but the campaign has 2 arguments
            k(float* out, size_t n)        | ARGUMENTS | argument n is int32, but parameter 2 of k has 8 bytes, not 4
            k(float* out, float n)         | ARGUMENTS | argument n is int32, but parameter 2 of k is a floating-point number
            k(int out, int n)              | ARGUMENTS | argument out is an array, but parameter 1 of k has 4 bytes, not 8
            k(float* out, double2 n)       | ARGUMENTS | argument n is int32, but parameter 2 of k has 16 bytes, not 4
            """)
    void aKernelThatDoesNotFitTheCampaignSaysHow(String signature, Outcome.Phase phase, String message)
            throws Exception {
        Outcome.Failed failure = failure(
                compile("__global__ void " + signature + " {}", "k", "{P: [1]}", "  - {name: n, type: int32, value: 1}")
                        .get(0));

        assertThat(failure.phase()).isEqualTo(phase);
        assertThat(failure.message()).startsWith(message).hasLineCount(1);
    }

    @Test
    void aConstantMustExistAndBeLargeEnoughUnlessAnIfLeavesItOut() throws Exception {
        String source = "#if P\n__constant__ int table[P];\n#endif\n__global__ void k(float* out) {}";

        List<Compiled> results =
                compile(source, "k", "{P: [0, 2, 4]}", "constants: [{name: table, type: int32, length: 4}]");
        Compiled misspelt = compile(source, "k", "{P: [4]}", "constants: [{name: tabel, type: int32, length: 4}]")
                .get(0);

        assertThat(binaries(List.of(results.get(0), results.get(2)))).hasSize(2);
        assertThat(failure(results.get(1)).message())
                .isEqualTo("constant table has 16 bytes, but the variable has only 8");
        assertThat(failure(misspelt).phase()).isEqualTo(Outcome.Phase.CONSTANTS);
    }

    @Test
    void ofTheFaultsCampaignOnlyTheCompileErrorsDoNotCompile() throws Exception {
        Sample sample = Sample.shipped("faults/faults.yaml");

        List<Compiled> results = compile(sample, sample.entries(), Urgency.NOW);

        for (int i = 0; i < results.size(); i++) {
            String config = sample.entries().get(i).variant().config().toString();
            assertThat(results.get(i) instanceof Compiled.Rejected)
                    .as(config)
                    .isEqualTo(config.contains("compile_error"));
            if (config.endsWith("static_shared")) {
                assertThat(failure(results.get(i)).message())
                        .startsWith("ptxas error")
                        .contains("too much shared data");
            }
        }
    }

    private Sample sample(String source, String function, String parameters, String rest) throws IOException {
        return Sample.write(
                folder,
                "k.cu",
                source,
                "function: " + function + "\nparameters: " + parameters + "\n" + ONE_OUTPUT + rest);
    }

    private List<Compiled> compile(String source, String function, String parameters, String rest) throws Exception {
        Sample sample = sample(source, function, parameters, rest);
        return compile(sample, sample.entries(), Urgency.NOW);
    }

    private List<Compiled> compile(Sample sample, List<Job.Entry> entries, Urgency urgency) throws Exception {
        return compile(sample, entries, urgency, "sm_90");
    }

    private List<Compiled> compile(Sample sample, List<Job.Entry> entries, Urgency urgency, String arch)
            throws Exception {
        blobs = sample.blobs();
        List<Order> orders = new ArrayList<>();
        for (Job.Entry entry : entries) {
            orders.add((urgency == Urgency.FIRST ? separately : pool)
                    .order(
                            sample.workload(),
                            sample.workload().kernel(),
                            entry.variant().config(),
                            arch,
                            Limits.DEFAULT,
                            urgency));
        }
        List<Compiled> results = new ArrayList<>();
        for (Order order : orders) {
            results.add(order.await());
        }
        return results;
    }

    private static List<Compiled.Binary> binaries(List<Compiled> results) {
        assertThat(results).hasOnlyElementsOfType(Compiled.Binary.class);
        return results.stream().map(Compiled.Binary.class::cast).toList();
    }

    private static Outcome.Failed failure(Compiled result) {
        assertThat(result).isInstanceOf(Compiled.Rejected.class);
        return ((Compiled.Rejected) result).failure();
    }

    /** Early releases of NVRTC 12 put their own variables in an image, under names that differ from one to the next. */
    private void assertSameCode(Compiled.Binary one, Compiled.Binary other) throws Exception {
        assertThat(instructions(one)).isNotEmpty().isEqualTo(instructions(other));
        if (!pool.toolchain().version().matches("NVRTC 12\\.[0-3]")) {
            assertThat(one.code()).isEqualTo(other.code());
        }
    }

    private static long images(List<Compiled.Binary> binaries) {
        return binaries.stream().map(binary -> binary.image().hash()).distinct().count();
    }

    private static byte[] instructions(Compiled.Binary binary) {
        byte[] image = binary.image().bytes();
        Elf.Section text = new Elf(image)
                .sections().stream()
                        .filter(section -> section.name().equals(".text." + binary.entry()))
                        .findFirst()
                        .orElseThrow();
        return Arrays.copyOfRange(image, text.offset(), text.offset() + (int) text.size());
    }
}
