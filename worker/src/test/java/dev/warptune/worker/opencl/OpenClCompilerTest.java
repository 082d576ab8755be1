package dev.warptune.worker.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.content.Blobs;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Language;
import dev.warptune.common.workload.Limits;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.compile.Pointees;
import dev.warptune.worker.devices.DryCompile;
import dev.warptune.worker.devices.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Needs(Prerequisite.OPENCL)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
@Timeout(120)
class OpenClCompilerTest {
    private static final String CAMPAIGN = """
            function: f
            parameters: {P: [3]}
            launch: {block: 1, grid: 1}
            arguments:
              - {name: out, type: float32, length: 4, output: true}
              - {name: n, type: int32, value: 4}
            """;

    private volatile Blobs blobs;
    private DryCompile compiler;

    @TempDir
    Path folder;

    @BeforeAll
    void start(@TempDir Path parent) throws IOException {
        compiler = new DryCompile(
                Language.OPENCL,
                Limits.DEFAULT,
                "",
                content -> blobs.open(content),
                Files.createDirectory(parent.resolve("a b")));
    }

    @AfterAll
    void stop() {
        compiler.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kernel void g(global float* out, int n) {}                  | COMPILE   | f.cl has no __kernel function named f
            void f(global float* out, int n) {}                         | COMPILE   | f.cl has no __kernel function named f
            kernel void f(global float* out, int n) { *out = nothing; } | COMPILE   | f.cl:1:50: error: use of undeclared identifier 'nothing'
            '#error out of memory'                                      | COMPILE   | f.cl:1:2: error: out of memory
            kernel void f(global float* out) {}                         | ARGUMENTS | f takes 1 parameters, but the campaign has 2 arguments
            kernel void f(global float* out, local int* n) {}           | ARGUMENTS | f takes 1 parameters, but the campaign has 2 arguments; a __local
            kernel void f(global float* out, global int* n) {}          | ARGUMENTS | argument n is int32, but parameter 2 of f is int*
            kernel void f(long out, int n) {}                           | ARGUMENTS | argument out is an array, but parameter 1 of f is long
            kernel void f(global float* out, float n) {}                | ARGUMENTS | argument n is int32, but parameter 2 of f is float
            kernel void f(global float* out, ulong n) {}                | ARGUMENTS | argument n is int32, but parameter 2 of f is ulong, which has 8 bytes, not 4
            kernel void f(write_only image2d_t out, int n) {}           | ARGUMENTS | argument out is an array, but parameter 1 of f is image2d_t, and a campaign
            """)
    void aKernelThatDoesNotFitTheCampaignSaysHow(String source, Outcome.Phase phase, String message)
            throws IOException {
        Outcome.Failed failure = ((Compiled.Rejected) compile("f.cl", source, CAMPAIGN)).failure();

        assertThat(failure.message()).startsWith(message);
        assertThat(failure.phase()).isEqualTo(phase);
        assertThat(failure.status()).isEqualTo(Status.COMPILE_ERROR);
    }

    @Test
    void headersAreFoundBesideTheSourceAndInFoldersWithSpacesAndParametersReachAPragma() throws IOException {
        Files.writeString(
                Files.createDirectory(folder.resolve("my kernels")).resolve("beside.h"), "#define BESIDE 1\r\n");
        Files.writeString(Files.createDirectory(folder.resolve("my headers")).resolve("far.h"), "#define FAR 2\n");

        Compiled compiled = compile(
                "my kernels/f.cl",
                """
                #include "beside.h"
                #include <far.h>
                typedef char checked[BESIDE + FAR == P && GIVEN == 4 ? 1 : -1];
                kernel void f(global float* out, unsigned int n) {
                #pragma unroll P
                    for (int i = 0; i < n; i++) out[i] = i;
                }""",
                CAMPAIGN.replace("function: f", "function: f\n  options: ['-Imy headers', -DGIVEN=4]"));

        assertThat(compiled).isInstanceOf(Compiled.Binary.class);
    }

    @Test
    void anOptionOfAnotherCompilerIsNamed() throws IOException {
        Compiled compiled = compile(
                "f.cl",
                "kernel void f(global float* out, int n) {}",
                CAMPAIGN.replace("function: f", "function: f\n  options: [--use_fast_math]"));

        assertThat(((Compiled.Rejected) compiled).failure().message()).contains("kernel.options", "--use_fast_math");
    }

    @Test
    void aStructThatPointsToAnArrayIsRefused() throws IOException {
        Compiled compiled = compile(
                "f.cl",
                "typedef struct { ulong p; } S;\nkernel void f(global float* out, S n) {}",
                CAMPAIGN.replace("type: int32, value: 4", "fields: [{name: p, type: int32, length: 4}]"));

        assertThat(((Compiled.Rejected) compiled).failure().message())
                .contains("make the array an argument of its own");
    }

    @ParameterizedTest
    @CsvSource({"double, FLOAT64", "float,", "float4,", "uchar,"})
    void aPointerToAnotherTypeThanTheArraysIsFound(String pointee, @Nullable ElementType found) throws IOException {
        Sample sample = Sample.write(
                folder, "f.cl", "kernel void f(local int* tile, global " + pointee + "* out, int n) {}", CAMPAIGN);
        blobs = sample.blobs();

        assertThat(compiler.mismatches(
                        sample.workload(), sample.entries().get(0).variant().config()))
                .map(Pointees.Mismatch::pointee)
                .containsExactlyElementsOf(Stream.ofNullable(found).toList());
    }

    private Compiled compile(String file, String source, String campaign) throws IOException {
        Sample sample = Sample.write(folder, file, source, campaign);
        blobs = sample.blobs();
        return compiler.compile(
                sample.workload(),
                sample.workload().kernel(),
                sample.entries().get(0).variant().config());
    }
}
