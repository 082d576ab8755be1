package dev.warptune.worker.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.content.Blobs;
import dev.warptune.common.message.Job;
import dev.warptune.common.message.Measurement;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.workload.Argument;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.worker.devices.Sample;
import dev.warptune.worker.inputs.Contents;
import dev.warptune.worker.runner.RunnerContract;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The OpenCL back end on a real driver. `selftest` has the faults that are not here. */
@Needs(Prerequisite.OPENCL)
@SuppressWarnings("NullAway.Init")
class OpenClRunnerTest extends RunnerContract {
    private final Sample faults = Sample.shipped("faults/faults-opencl.yaml");
    private volatile Blobs blobs;

    @TempDir
    Path folder;

    @BeforeAll
    void start(@TempDir Path parent) throws IOException {
        devices = new OpenClBackend()
                .open(
                        List.of("opencl"),
                        Duration.ZERO,
                        Optional.empty(),
                        content -> blobs.open(content),
                        Files.createDirectory(parent.resolve("a b")));
    }

    @BeforeEach
    void serveTheFaults() {
        blobs = faults.blobs();
    }

    @Override
    protected Job job() {
        return faults.job(
                Job.Purpose.SCREEN,
                "passed_plain",
                "wrong_result_past_end",
                "compile_error_syntax",
                "launch_error_required_size",
                "passed_local_16k");
    }

    @Override
    protected Status expected(Job.Entry entry) {
        return Sample.statusNamedBy(Sample.lastValue(entry));
    }

    /** The host makes the expected file, and the device the input that the kernel copies. */
    @ParameterizedTest
    @CsvSource({
        "int8, |i1, -100, 30",
        "uint64, <u8, 5, 18446744073709551615",
        "float16, <f2, -0.001, 0.001",
        "float32, <f4, -1, 1",
        "float64, <f8, 0.1, 0.7"
    })
    void aDeviceMakesTheRandomArraysThatTheHostWouldAndFindsTheOneElementThatDiffers(
            String type, String descr, String min, String max) throws Exception {
        int length = 99_999;
        int width = Integer.parseInt(descr.substring(2));
        String source = """
                __kernel void f(__global uchar* out, __global const uchar* in) {
                    size_t i = get_global_id(0);
                    out[i] = in[i] ^ (P && i == 77777 * WIDTH ? 1 : 0);
                }""".replace("WIDTH", Integer.toString(width));
        String campaign = """
                function: f
                parameters: {P: [0, 1]}
                launch: {block: 1, grid: %d}
                verify: {rtol: 0, atol: 0}
                arguments:
                  - {name: out, type: %s, length: %d, output: true}
                  - {name: in, type: %2$s, length: %3$d, min: %s, max: %s}
                """.formatted(length * width, type, length, min, max);
        Argument.Array in = (Argument.Array) Sample.write(folder, "f.cl", source, campaign)
                .workload()
                .arguments()
                .get(1);
        ByteBuffer onHost = ByteBuffer.allocate(length * width);
        Contents.of(in, 0, hash -> folder).next(onHost);
        String header = "{'descr': '" + descr + "', 'fortran_order': False, 'shape': (" + length + ",), }\n";
        Files.writeString(
                folder.resolve("out.npy"),
                "\u0093NUMPY\1\0" + (char) header.length() + "\0" + header
                        + new String(onHost.array(), StandardCharsets.ISO_8859_1),
                StandardCharsets.ISO_8859_1);

        List<Outcome> outcomes = outcomes(source, campaign.replace("output: true", "output: true, expected: out.npy"));

        assertThat(outcomes.get(0)).isInstanceOf(Outcome.Passed.class);
        assertThat(((Outcome.Failed) outcomes.get(1)).message()).startsWith("out[77777] is ");
    }

    @Test
    void eachLocalParameterHasSharedBytesOfItsOwnAndALaunchHasThreeAxes() throws Exception {
        List<Outcome> outcomes = outcomes("""
                __kernel void f(__local int* one, __global int* out, __local int* other) {
                    int item = get_local_id(1) * 2 + get_local_id(0);
                    int group = (get_group_id(2) * 5 + get_group_id(1)) * 3 + get_group_id(0);
                    one[item] = item;
                    other[item] = 100;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    out[group * 8 + item] = P ? one[7 - item] + other[item] : 107 - item;
                }""", """
                function: f
                parameters: {P: [0, 1]}
                launch: {block: [2, 4], grid: [3, 5, 2], shared_bytes: 32}
                arguments: [{name: out, type: int32, length: 240, output: true}]
                """);

        assertThat(outcomes).hasSize(2).hasOnlyElementsOfType(Outcome.Passed.class);
    }

    @Test
    void aConstantArrayIsReadToItsLastElement() throws Exception {
        List<Outcome> outcomes = outcomes(
                "__kernel void f(__global int* out, __constant int* table) { *out = P ? table[16383] : 16383; }", """
                function: f
                parameters: {P: [0, 1]}
                launch: {block: 1, grid: 1}
                arguments: [{name: out, type: int32, length: 1, output: true}, {name: table, type: int32, length: 16384, fill: index}]
                """);

        assertThat(outcomes).hasSize(2).hasOnlyElementsOfType(Outcome.Passed.class);
    }

    @Test
    void aTimeIsTheKernelsOwnAndLeavesOutCompilingAndRestoring() throws Exception {
        List<Outcome> outcomes = outcomes("""
                __kernel void f(__global uint* out) {
                    uint state = 1;
                    for (int i = 0; i < P; i++) state = rotate(state, 7u) * 2654435761u;
                    *out = state != 0;
                }""", """
                function: f
                parameters: {P: [1, 20000000]}
                launch: {block: 1, grid: 1}
                arguments: [{name: out, type: uint32, length: 2**24, output: true}]
                """);

        double[] us = outcomes.stream()
                .mapToDouble(outcome -> Collections.min(((Outcome.Passed) outcome).samplesUs()))
                .toArray();
        assertThat(us[0]).isPositive().isLessThan(us[1] / 20);
    }

    private List<Outcome> outcomes(String source, String campaign) throws Exception {
        Sample sample = Sample.write(folder, "f.cl", source, campaign);
        blobs = sample.blobs();
        return measurements(run(sample.job(Job.Purpose.SCREEN))).stream()
                .sorted(Comparator.comparingLong(Measurement::index))
                .map(Measurement::outcome)
                .toList();
    }
}
