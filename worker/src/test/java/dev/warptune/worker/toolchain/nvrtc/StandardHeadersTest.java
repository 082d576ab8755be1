package dev.warptune.worker.toolchain.nvrtc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.content.Hash;
import dev.warptune.common.message.Job;
import dev.warptune.common.workload.Limits;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.compile.Order;
import dev.warptune.worker.compile.Urgency;
import dev.warptune.worker.cuda.CudaBackend;
import dev.warptune.worker.devices.Sample;
import dev.warptune.worker.source.BlobFolder;
import dev.warptune.worker.source.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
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
class StandardHeadersTest {
    private static final Path ROOT = Path.of(System.getProperty("warptune.root"));
    private static final String NO_REDEFINED_MACRO = "options: [--diag-error=47]";
    private static final String EMPTY_KERNEL = "\n__global__ void k(float* out) {}";

    private volatile Blobs blobs;
    private CompilePool pool;

    @TempDir
    Path folder;

    @BeforeAll
    void start(@TempDir Path scratch) {
        pool = new CompilePool(
                new CudaBackend().toolchains(), 1, new BlobFolder(content -> blobs.open(content), scratch), scratch);
    }

    @AfterAll
    void stop() {
        pool.close();
    }

    @Test
    void everyHeaderThatShipsIsOffered() throws IOException {
        Path shipped = ROOT.resolve("worker/src/main/resources/dev/warptune/worker/toolchain/nvrtc/include");
        try (Stream<Path> files = Files.walk(shipped)) {
            assertThat(files.filter(Files::isRegularFile).map(file -> "" + shipped.relativize(file)))
                    .containsExactlyInAnyOrderElementsOf(StandardHeaders.NAMES);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"c-headers.cu", "cpp-headers.cu"})
    void theHeadersHaveTheStandardsValuesAndTypes(String source) throws Exception {
        binary(Resource.text(getClass(), source), "");
    }

    @Tag("slow")
    @Needs({Prerequisite.NVCC, Prerequisite.GXX})
    @ParameterizedTest
    @ValueSource(strings = {"c-headers.cu", "cpp-headers.cu"})
    void theHostsHeadersHaveTheSame(String source) throws Exception {
        binary(Resource.text(getClass(), source), "compiler: nvcc");
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theyCanComeBeforeOrAfterCudasHeaders(boolean before) throws Exception {
        String ours = includes(StandardHeaders.NAMES.stream());
        String cudas = includes(Stream.of(
                "cuda_runtime.h",
                "cuda_fp16.h",
                "cuda_bf16.h",
                "cuda_fp8.h",
                "mma.h",
                "cuda_pipeline.h",
                "cooperative_groups.h",
                "cuda/barrier",
                "cub/block/block_reduce.cuh",
                "cub/block/block_scan.cuh"));

        binary((before ? ours + cudas : cudas + ours) + """
                static_assert(INFINITY > FLT_MAX && UINT32_MAX == std::numeric_limits<std::uint32_t>::max());
                __global__ void k(float* out) {
                    typedef cub::BlockReduce<float, 32> Reduce;
                    __shared__ Reduce::TempStorage storage;
                    *out = Reduce(storage).Sum(std::sqrt(__half2float(__float2half(out[threadIdx.x]))));
                }
                """, NO_REDEFINED_MACRO);
    }

    @Tag("slow")
    @Test
    void theHeaderForAllOfCubGivesWhatAKernelCalls() throws Exception {
        binary("""
                #include <cub/cub.cuh>
                __global__ void k(float* out) {
                    __shared__ cub::WarpScan<float>::TempStorage storage;
                    cub::WarpScan<float>(storage).InclusiveSum(out[threadIdx.x], out[threadIdx.x]);
                }
                """, "");
    }

    @Test
    void aSourceMayRepeatTheirTypedefs() throws Exception {
        binary("typedef unsigned uint32_t;\n#include <stdint.h>\ntypedef unsigned char uint8_t;" + EMPTY_KERNEL, "");
    }

    @Test
    void aHeaderOfTheUsersHidesOurs() throws Exception {
        Files.writeString(Files.createDirectory(folder.resolve("own")).resolve("float.h"), "#define FLT_MAX 7\n");

        binary(
                "#include <stdint.h>\n#include <float.h>\nstatic_assert(FLT_MAX == 7 && INT8_MAX == 127);"
                        + EMPTY_KERNEL,
                "options: [-Iown]");
    }

    @Test
    void aSourceThatNeedsNoneSeesNoneEvenAfterOneThatDid() throws Exception {
        binary("#include <stdint.h>\n__global__ void k(float* out) { *out = INFINITY; }", "");

        binary("""
                #if __has_include(<stdint.h>) || defined INFINITY
                #error This source would now have other machine code.
                #endif
                typedef unsigned long uint64_t;
                """ + EMPTY_KERNEL, "");
    }

    @Test
    void namesThatNvccHasWithoutAnIncludeAreFoundAndHaveTheirBits() throws Exception {
        assertThat(code("*out = *out < 0 ? -INFINITY : uint32_t(*out) > uint(N) ? NAN : std::sqrt(FLT_MAX * *out);"))
                .isEqualTo(code("*out = *out < 0 ? __int_as_float(0xff800000) : unsigned(*out) > unsigned(N)"
                        + " ? __int_as_float(0x7fc00000) : sqrtf(0x1.fffffep127f * *out);"));
    }

    @Test
    void constexprHelpersAndHostDeclarationsLeaveTheMachineCodeAsItIs() throws Exception {
        Compiled.Binary unmarked = binary("""
                void launch(float* out);
                int unused(int n) { return n + 1; }
                constexpr int twice(int n) { return 2 * n; }
                __global__ void k(float* out) { *out = twice(N); }
                """, "");

        assertThat(unmarked.code()).isEqualTo(code("*out = 6;"));
    }

    @Test
    void assertFollowsAnNdebugInTheSource() throws Exception {
        String kernel = "#include <cassert>\n__global__ void k(float* out) { assert(*out > 0); }";
        Hash empty = code("");

        assertThat(binary("#define NDEBUG\n" + kernel, "").code()).isEqualTo(empty);
        assertThat(binary(kernel, "").code()).isNotEqualTo(empty);
    }

    @ParameterizedTest
    @ValueSource(strings = {"#include <cmath>\n#include <stdint.h>\n#include <stdio.h>\n", ""})
    void variantsThatUseThemShareATranslationUnit(String includes) throws Exception {
        String source = includes + "__global__ void k(float* out) { *out = std::fmax(*out * uint8_t(N), -INFINITY); }";

        List<Compiled> variants = compile(sample(source, "", "{N: 'range(2, 26)'}"));

        assertThat(variants).hasOnlyElementsOfType(Compiled.Binary.class);
        assertThat(variants.stream()
                        .map(variant -> ((Compiled.Binary) variant).image().hash())
                        .distinct())
                .hasSizeLessThan(variants.size());
    }

    @Test
    void everyVariantSeesAHeadersMacroThatTheSourceWouldOtherwiseDefine() throws Exception {
        Sample sample = sample("""
                #include <math.h>
                #ifndef M_PI
                #define M_PI 3.14f
                #endif
                __global__ void k(float* out) { *out = N * 0 + sizeof(M_PI); }
                """, "", "{N: 'range(24)'}");

        assertThat(compile(sample).stream().map(variant -> ((Compiled.Binary) variant).code()))
                .containsOnly(code("*out = 8;"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '#include <iostream>'                         | "iostream"       | true
            '#include <sys/time.h>'                       | "sys/time.h"     | true
            int main() { return atoi("1"); }              | atoi             | true
            void f() { cudaDeviceReset(); }               | cudaDeviceReset  | true
            __host__ void f() {}                          | __host__         | true
            void f(); static_assert(N > 1);               | static assertion | false
            __device__ void f(int* a) { std::sort(a, a); } | no member "sort" | true
            '#include "mistyped.h"'                       | "mistyped.h"     | false
            __device__ uint32_t f() { return mistyped; }  | "mistyped"       | false
            """)
    void theFirstLineOfAnErrorNamesNvccOnlyIfThatWouldHelp(String source, String cause, boolean helps)
            throws Exception {
        Compiled result = compile(sample(source + EMPTY_KERNEL, "", "{N: [1]}")).get(0);

        String message = ((Compiled.Rejected) result).failure().message();
        String line = message.lines().findFirst().orElseThrow();
        assertThat(line).startsWith("k.cu(1)").contains(cause).doesNotContain("-default-device");
        assertThat(line.contains("`compiler: nvcc`")).as(line).isEqualTo(helps);
    }

    @Test
    void aMissingToolkitIsNamedRatherThanNvcc() throws IOException {
        String log = "limits(2): catastrophic error: cannot open source file \"cuda/std/limits\"\nmore";

        assertThat(new Remedies(null, 12).addTo(log, false).lines().findFirst().orElseThrow())
                .contains("No CUDA headers", "CUDA_HOME")
                .doesNotContain("nvcc");
    }

    @Test
    void headersOfAnotherReleaseAreNamedIfTheErrorIsInThem() throws IOException {
        Files.writeString(folder.resolve("cuda.h"), "#define CUDA_VERSION 13000\n");
        String inHeader = folder + "/cuda_fp8.hpp(9): error: expected a \";\"";
        String inSource = "k.cu(9): error: expected a \";\"";

        assertThat(new Remedies(folder, 12).addTo(inHeader, false)).contains("not of CUDA 12", "CUDA_HOME");
        assertThat(new Remedies(folder, 13).addTo(inHeader, false)).isEqualTo(inHeader);
        assertThat(new Remedies(folder, 12).addTo(inSource, false)).isEqualTo(inSource);
    }

    @Test
    void theReportedCampaignsCompile() throws Exception {
        Path operations = ROOT.resolve("../shared/faults/operations");
        assumeTrue(Files.isDirectory(operations), operations + " is absent");

        assertThat(compile(new Sample(LocalCampaign.read(operations.resolve("peak.yaml"), List.of()))))
                .hasOnlyElementsOfType(Compiled.Binary.class);
        binary("#define TILE 4\n" + Files.readString(operations.resolve("tma.cu")) + EMPTY_KERNEL, "");
    }

    private static String includes(Stream<String> headers) {
        return headers.map(header -> "#include <" + header + ">\n").collect(Collectors.joining());
    }

    private Hash code(String body) throws Exception {
        return binary("__global__ void k(float* out) { " + body + " }", "").code();
    }

    private Compiled.Binary binary(String source, String setting) throws Exception {
        Compiled result = compile(sample(source, setting, "{T: [2], N: [3]}")).get(0);
        assertThat(result).isInstanceOf(Compiled.Binary.class);
        return (Compiled.Binary) result;
    }

    /** @param setting a key of the kernel with its value, or empty */
    private Sample sample(String source, String setting, String parameters) throws IOException {
        return Sample.write(folder, "k.cu", source, """
                function: k
                  %s
                parameters: %s
                launch: {block: 32, grid: 1}
                arguments: [{name: out, type: float32, length: 32, output: true}]
                """.formatted(setting, parameters));
    }

    private List<Compiled> compile(Sample sample) throws Exception {
        blobs = sample.blobs();
        List<Order> orders = new ArrayList<>();
        for (Job.Entry entry : sample.entries()) {
            orders.add(pool.order(
                    sample.workload(),
                    sample.workload().kernel(),
                    entry.variant().config(),
                    "sm_90",
                    Limits.DEFAULT,
                    Urgency.NOW));
        }
        List<Compiled> results = new ArrayList<>();
        for (Order order : orders) {
            results.add(order.await());
        }
        return results;
    }
}
