package dev.warptune.worker.toolchain.nvcc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.content.Blobs;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.workload.Workload;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.compile.Order;
import dev.warptune.worker.compile.Urgency;
import dev.warptune.worker.cuda.CudaBackend;
import dev.warptune.worker.devices.Sample;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.BlobFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real nvcc, with no GPU. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
@Timeout(180)
@Needs({Prerequisite.NVCC, Prerequisite.GXX})
class NvccTest {
    private static final String ONE_OUTPUT =
            "launch: {block: 32, grid: 1}\narguments:\n  - {name: out, type: float32, length: 32, output: true}\n";

    private volatile Blobs blobs;
    private CompilePool pool;

    @TempDir
    Path folder;

    @BeforeAll
    void start(@TempDir Path parent) throws Exception {
        Path scratch = Files.createDirectory(parent.resolve("a b,c"));
        pool = new CompilePool(
                new CudaBackend().toolchains(), 1, new BlobFolder(content -> blobs.open(content), scratch), scratch);
        assertThat(pool.toolchain(pool.compiler(Optional.of("nvcc"))).version()).matches("nvcc \\d+\\.\\d+\\.\\d+");
    }

    @AfterAll
    void stop() {
        pool.close();
    }

    @Test
    void aTemplateThatUsesCubAndHostHeadersGetsItsMacrosItsMangledNameAndItsConstant() throws Exception {
        Files.createDirectory(folder.resolve("in, $x"));
        Files.writeString(folder.resolve("in, $x/local.h"), "constexpr int TWICE = 2 * N;");

        Compiled.Binary binary = (Compiled.Binary) compile(
                "in, $x/k.cu",
                """
                #include <vector>
                #include <cub/block/block_reduce.cuh>
                #include "local.h"
                namespace a {
                __constant__ float bias[1];
                __global__ void other(int*) {}
                template <typename T, int COUNT> __global__ void k(float* out) {
                    static_assert(TWICE == 2 * COUNT && T_float);
                    T sum = bias[0];
                #pragma unroll N
                    for (int i = 0; i < blockDim.x; i++) sum += out[i];
                    *out = cub::BlockReduce<T, 32>().Sum(sum);
                }
                }
                int main() { return std::vector<int>().size(); }""",
                "a::k<T, N>",
                "parameters: {T: [float], N: [3]}\nconstants: [{name: bias, type: float32, length: 1}]");

        assertThat(binary.entry()).isEqualTo("_ZN1a1kIfLi3EEEvPf");
        assertThat(binary.variables()).extracting(Compiled.Variable::symbol).contains("_ZN1a4biasE");
        assertThat(binary.variables()).noneMatch(Compiled.Variable::mutable);
        assertThat(binary.promotesFloats()).isFalse();
    }

    @Test
    void spillsAndDoubleArithmeticAreRead() throws Exception {
        Compiled.Binary binary = (Compiled.Binary) compile("k.cu", """
                extern "C" __global__ void __launch_bounds__(1024, 2) k(volatile float* out) {
                    float kept[P];
                    for (int i = 0; i < P; i++) kept[i] = out[i];
                    for (int i = 0; i < P; i++) out[i] = kept[i] * 0.9;
                }""", "k", "parameters: {P: [48]}");

        assertThat(binary.spills().storeBytes()).isPositive();
        assertThat(binary.promotesFloats()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            __global__ void k(float* out) { static_assert(P == 2); } | k.cu(1): error: static assertion failed
            __global__ void j(float* out) {}                         | k.cu has no __global__ function named k
            __device__ void k(float* out) {}                         | k.cu has no __global__ function named k
            __global__ void k(float* out, int n) {}                  | k takes 2 parameters, but the campaign has 1
            """)
    void mistakesAreWordedAsWithNvrtc(String source, String message) throws Exception {
        assertThat(((Compiled.Rejected) compile("k.cu", source, "k", "parameters: {P: [1]}"))
                        .failure()
                        .message())
                .startsWith(message);
    }

    @Test
    void aCompileThatMissesItsDeadlineLeavesNoProcessBehind() throws Exception {
        // The preprocessor waits for ever on a pipe that nobody writes to.
        Path pipe = folder.resolve("pipe");
        Sample sample =
                sample("k.cu", "#include \"" + pipe + "\"\n", "k", "parameters: {P: [1]}\nlimits: {compile: 1500ms}");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        Set<ProcessHandle> seen = new HashSet<>();

        try (Order order = order(sample)) {
            CountDownLatch done = new CountDownLatch(1);
            order.whenReady(done::countDown);
            while (!done.await(50, TimeUnit.MILLISECONDS)) {
                ProcessHandle.current()
                        .descendants()
                        .filter(process ->
                                process.info().commandLine().orElse("").contains("unit.cu"))
                        .forEach(seen::add);
            }
            assertThat(((Compiled.Rejected) order.await()).failure().status()).isEqualTo(Status.TIMED_OUT);
        }

        // One that has ended, and that nobody has reaped yet, has no command.
        assertThat(seen)
                .isNotEmpty()
                .noneMatch(process -> process.info().command().isPresent());
    }

    @Test
    void aMissingHostCompilerIsTheMachinesFaultAndNotTheVariants() throws Exception {
        Sample sample = sample(
                "k.cu",
                "__global__ void k(float* out) {}",
                "k\n  options: -ccbin=" + folder.resolve("g++"),
                "parameters: {P: [1]}");

        try (Order order = order(sample)) {
            assertThatThrownBy(order::await).isInstanceOf(DeviceFault.class).hasMessageContaining("host compiler");
        }
    }

    @Test
    void whereThereIsNoNvccTheFaultSaysHowToGetOne() {
        assertThatThrownBy(() -> NvccProgram.find(Map.of("PATH", folder.toString()), folder))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("no nvcc", "CUDA_HOME");
    }

    private Compiled compile(String file, String source, String function, String rest) throws Exception {
        try (Order order = order(sample(file, source, function, rest))) {
            return order.await();
        }
    }

    private Sample sample(String file, String source, String function, String rest) throws IOException {
        return Sample.write(folder, file, source, "compiler: nvcc\n  function: " + function + "\n" + ONE_OUTPUT + rest);
    }

    private Order order(Sample sample) throws DeviceFault {
        blobs = sample.blobs();
        Workload workload = sample.workload();
        return pool.order(
                workload,
                workload.kernel(),
                sample.entries().get(0).variant().config(),
                "sm_90",
                sample.local().campaign().limits(),
                Urgency.NOW);
    }
}
