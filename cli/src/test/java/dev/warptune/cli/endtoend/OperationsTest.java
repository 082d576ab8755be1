package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.testing.SimulatedDriver;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Steps, descriptors and host functions, with real compilers, on the driver that simulated-gpu.c describes. */
@Needs({Prerequisite.CC, Prerequisite.NVRTC, Prerequisite.NVCC})
@Tag("slow")
class OperationsTest {
    @RegisterExtension
    final User user = new User();

    @BeforeEach
    void installTheDriver() throws Exception {
        user.environment.put("LD_LIBRARY_PATH", SimulatedDriver.installInFull(user.file("")));
        user.environment.put("CUDA_VISIBLE_DEVICES", "0");
        user.environment.put("SIMULATED_TRACE", user.file("trace").toString());
    }

    private Set<String> trace() throws IOException {
        return Set.copyOf(Files.readAllLines(user.file("trace")));
    }

    @Test
    void stepsAreTimedAsOneAndExplainedAndAnotherWinnerWithAWarmCacheIsNamed() throws Exception {
        user.write("k.cu", "__global__ void chase(int* out) {}\n__global__ void add(int* out) { *out = 1; }");
        user.write("k.yaml", """
    name: k
    kernel: {source: k.cu, options: "--maxrregcount=${REGS}"}
    parameters: {CHASE: [1, 0], REGS: [32]}
    arguments: [{name: out, type: int32, length: 1, output: true}]
    steps:
      - {function: chase, launch: {block: 32, grid: 1}, when: CHASE}
      - {function: add, launch: {block: 7, grid: 1}, when: not CHASE}
      - {function: add, launch: {block: 32, grid: 1}, repeat: 2}
    verify: {sanitize: false}
    """);
        JsonNode target = user.ask("tune", "k.yaml").at("/targets/0");

        assertThat(target.at("/best/time_us").asDouble()).isCloseTo(250, within(1.0));
        assertThat(target.at("/baseline/time_us").asDouble()).isCloseTo(300, within(1.0));
        assertThat(target.get("warnings").toString())
                .contains("with a warm cache, CHASE=1,REGS=32 would win: it takes 240", "CUDA graph");
        assertThat(user.start("explain", "k").exits(0).out())
                .containsPattern("step 1, chase +33%")
                .containsPattern("step 2, add +20%")
                .containsPattern("step 3, add +80% in 2 launches.* 67% in 2 launches");
        assertThat(user.start("export", "k", "--format", "flags").exits(0).out())
                .isEqualTo("-DCHASE=0 -DREGS=32 --maxrregcount=32\n");
        assertThat(user.ask("tune", "k.yaml").at("/targets/0/reused").asInt()).isEqualTo(2);
    }

    @Test
    void tensorMapsAndTexturesReachTheDriverAsCudaHDefinesThem() throws Exception {
        user.write("k.cu", """
    #include <cuda.h>
    __global__ void k(int* out, const __grid_constant__ CUtensorMap map, const CUtensorMap* far, cudaTextureObject_t flat, cudaTextureObject_t image) {}
    """);
        user.write("k.yaml", """
    name: k
    kernel: {source: k.cu, function: k, arguments: [out, map, far, flat, image]}
    parameters: {ROWS: [8, 16, 512]}
    launch: {block: 32, grid: 1}
    arguments:
      - {name: out, type: int32, length: 1, output: true}
      - {name: x, type: bfloat16, length: 8192}
      - {name: rest, view: {of: x, offset: 64}}
      - {name: map, tensor_map: {of: rest, shape: [100, 48], strides: [64, 1], box: [ROWS, 32], swizzle: 64, l2_promotion: 256, outside: nan}}
      - {name: far, tensor_map: {of: x, shape: [128, 64], box: [1, 8], by_pointer: true}}
      - {name: table, type: float2, length: 10}
      - {name: flat, texture: {of: table}}
      - {name: pixels, type: uchar4, length: 3 * 5 * 7}
      - {name: image, texture: {of: pixels, shape: [3, 5, 7], filter: linear, address: mirror, normalized: true, read: normalized}}
    verify: {sanitize: false}
    """);

        assertThat(user.start("check", "k.yaml").exits(0).err()).contains("ROWS=512", "from 1 to 256 (k.yaml:9)");
        assertThat(user.ask("tune", "k.yaml").at("/targets/0/counts/passed").asInt())
                .isEqualTo(2);
        assertThat(trace())
                .contains(
                        "map of bfloat16 at 128, shape 48,100, stride 128, box 32,8, swizzle 64, promotion 256, NaN",
                        "map of bfloat16 at 128, shape 48,100, stride 128, box 32,16, swizzle 64, promotion 256, NaN",
                        "map of bfloat16 at 0, shape 64,128, stride 128, box 8,1",
                        "texture of 2 float, 80 bytes",
                        "array of 4 uint8, 7 by 5 by 3, flags 0",
                        "copy of 28 bytes by 5 by 3, pitch 28, height 5",
                        "texture of the array, mirror, linear, normalized");
    }

    @Test
    void aHostFunctionGetsItsArgumentsIsTimedBesideItsReferenceAndIsContained() throws Exception {
        user.write("k.cu", """
    #include <cstdio>
    #include <cstdlib>
    #include <cuda.h>
    #include <stdexcept>
    struct Pair { char tag; double weight; };
    __global__ void kernel() {}

    extern "C" int launch(float* out, long count, Pair pair, const CUtensorMap& map, cudaStream_t stream) {
        FILE* trace = fopen(getenv("SIMULATED_TRACE"), "a");
        fprintf(trace, "called with %ld, %d, %g, %lu\\n", count, pair.tag, pair.weight, map.opaque[15]);
        fclose(trace);
        kernel<<<1, WAY == 1 ? 5 : WAY == 2 ? 3 : 32, 0, stream>>>();
        if (WAY == 3) throw std::runtime_error("no tile fits");
        if (WAY == 4) *(volatile int*)nullptr = 0;
        for (volatile bool spin = WAY == 5; spin;) {}
        return WAY == 6 ? 7 : 0;
    }

    void library(float* out, cudaStream_t stream) {
        for (int i = 0; i < 2; i++) kernel<<<1, 32, 0, stream>>>();
    }
    """);
        user.write("k.yaml", """
    name: k
    kernel: {source: k.cu, function: launch, call: host}
    parameters: {WAY: range(7)}
    arguments:
      - {name: out, type: float32, length: 64, output: true}
      - {name: count, type: int32, value: -5}
      - {name: pair, fields: [{name: tag, type: int8, value: 9}, {name: weight, type: float64, value: 0.25}]}
      - {name: map, tensor_map: {of: out, shape: [8, 8], box: [2, 4]}}
    verify: {sanitize: false, reference: {function: library, arguments: [out]}}
    limits: {run: 5s}
    """);

        assertThat(user.start("tune", "k.yaml").exits(0).out())
                .contains("The reference takes 200.0 us. The best takes 0.50x as long.");
        assertThat(trace()).contains("called with -5, 9, 0.25, 2015");
        List<JsonNode> results = User.list(user.ask("results", "k"));
        assertThat(results.stream()
                        .sorted(Comparator.comparing(
                                row -> row.at("/config/WAY").asInt()))
                        .map(row -> row.get("status").asText()))
                .containsExactly(
                        "passed", "launch_error", "crashed", "launch_error", "crashed", "timed_out", "launch_error");
        assertThat(results)
                .map(row -> row.get("message").asText())
                .contains(
                        "the host function left a CUDA error: refused (cudaErrorSimulated)",
                        "the host function threw an exception: no tile fits",
                        "the host function returned the status 7");
    }

    @Test
    void checkCompilesAStepThatTheBaselineLeavesOut() throws Exception {
        user.write("k.cu", "__global__ void first(int* out) {}");
        user.write("k.yaml", """
    name: k
    kernel: {source: k.cu}
    parameters: {SPLIT: [1, 8]}
    arguments: [{name: out, type: int32, length: 1, output: true}]
    steps:
      - {function: first, launch: {block: 32, grid: 1}}
      - {function: secnod, launch: {block: 32, grid: 1}, when: SPLIT > 1}
    """);

        assertThat(user.start("check", "k.yaml", "--compile").exits(2).err())
                .contains("k.yaml:7: SPLIT=8", "no __global__ function named secnod");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    void f(float* out) {} | k.yaml:4: the campaign's arguments, and then a cudaStream_t, do not fit f
    void g(float* out, cudaStream_t) {} | k.cu has no function named f
    __global__ void f(float* out, cudaStream_t) {} | f is a kernel, but 'call: host' needs a host function
    int blas(); void f(float* out, cudaStream_t) { blas(); } | name that in the options, as -lcublas
    void f(double* out, cudaStream_t) {} | argument out is an array of float32, but parameter 1 of f points to float64
    """)
    void checkNamesAMistakeInAHostFunction(String source, String message) throws Exception {
        user.write("k.cu", source);
        user.write("k.yaml", """
    name: k
    kernel: {source: k.cu, function: f, call: host}
    parameters: {P: [1]}
    arguments: [{name: out, type: float32, length: 64, output: true}]
    """);

        assertThat(user.start("check", "k.yaml", "--compile").exits(2).err()).contains(message);
    }
}
