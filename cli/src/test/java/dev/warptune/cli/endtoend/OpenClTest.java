package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.common.message.Heartbeat;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** OpenCL through the commands, on a real driver. */
@Tag("slow")
@Needs(Prerequisite.OPENCL)
class OpenClTest {
    /** Each work-group passes its part of the input through local memory, in reverse order. */
    private static final String KERNEL = """
            #ifndef BLOCK
            #define BLOCK 64
            #endif
            __kernel void reverse(__global float* out, __constant float* gain, const __global uchar4* in,
                                  __local float* tile, int n) {
                int i = get_global_id(0), item = get_local_id(0);
                tile[BLOCK - 1 - item] = i < n ? gain[0] * in[i].y : 0;
                barrier(CLK_LOCAL_MEM_FENCE);
                if (i < n) out[i] = tile[BLOCK - 1 - item];
            }
            """;

    private static final String CAMPAIGN = """
            name: add
            kernel: {source: add.cl, function: add}
            sizes: {n: 4096}
            parameters: {P: [1, 2, 3]}
            launch: {block: 16 * P, grid: 'ceil_div(n, 16 * P)'}
            arguments:
              - {name: out, type: int32, length: n, fill: index, output: true}
              - {name: count, type: int32, value: n}
            """;

    @RegisterExtension
    final User user = new User();

    @Test
    void everyPlantedFaultIsNamedAndDoctorListsTheDevice() throws Exception {
        JsonNode checks = user.ask("selftest", "--device", "opencl");

        assertThat(User.list(checks))
                .hasSize(40)
                .allMatch(check -> check.get("ok").asBoolean());
        assertThat(User.list(user.ask("doctor")))
                .anyMatch(finding -> finding.get("subject").asText().equals("OpenCL opencl:0")
                        && finding.get("ok").asBoolean());
        assertThat(user.start("selftest", "--device", "opencl:99").exits(3).err())
                .contains("there is no opencl:99", "opencl:0 is ");
    }

    @Test
    void aDraftFromInitTunesUneditedAndPassesTheGate() throws Exception {
        user.write("reverse.cl", KERNEL);

        assertThat(user.ask("init", "reverse.cl").get("compiles").asBoolean()).isTrue();

        assertThat(Files.readString(user.file("reverse.yaml")))
                .contains("block: BLOCK", "shared_bytes: 4 * BLOCK", "name: in, type: uint8, length: 4 * n")
                .doesNotContain("name: tile");
        JsonNode target = user.ask("gate", "reverse.yaml", "--size", "n=4096", "--write", "gate.json")
                .at("/targets/0");
        assertThat(target.at("/counts/passed").asInt()).isGreaterThan(2);
        assertThat(target.at("/counts/wrong_result").asInt()).isZero();
        user.write("reverse.cl", KERNEL.replace("in[i].y", "in[i].x"));
        assertThat(user.start("gate", "reverse.yaml", "--size", "n=4096", "--against", "gate.json")
                        .exits(1)
                        .out())
                .contains("out[");
    }

    @Test
    void aT1FileCountsWorkItemsAndPassesLocalAndConstantMemoryAsArguments() throws Exception {
        user.write("reverse.opencl", KERNEL);
        user.write("reverse.json", """
                {"ConfigurationSpace": {"TuningParameters": [{"Name": "BLOCK", "Type": "int", "Values": "[16, 64]"}]},
                 "KernelSpecification": {"Language": "OpenCL", "KernelName": "reverse", "KernelFile": "reverse.opencl",
                  "LocalSize": {"X": "BLOCK"}, "GlobalSize": {"X": "1024"},
                  "Arguments": [
                   {"Name": "out", "Type": "float", "Size": 1024, "AccessType": "WriteOnly", "FillValue": 0},
                   {"Name": "gain", "Type": "float", "Size": 1, "MemType": "Constant", "AccessType": "ReadOnly", "FillValue": 2},
                   {"Name": "in", "Type": "uint8", "Size": 4096, "AccessType": "ReadOnly", "FillValue": 7},
                   {"Name": "tile", "Type": "float", "Size": "BLOCK", "MemoryType": "Local"},
                   {"Name": "n", "Type": "int32", "MemoryType": "Scalar", "FillValue": 1024}]}}""");

        assertThat(user.ask("tune", "reverse.json")
                        .at("/targets/0/counts/passed")
                        .asInt())
                .isEqualTo(2);

        assertThat(user.start("explain", "reverse", "BLOCK=64").exits(0).out()).containsPattern("grid .* 16\\b");
    }

    @Test
    void aFleetWaitsForAnOpenClWorkerAndCompareSetsItsDevicesSideBySide() throws Exception {
        Served served = new Served(user);
        user.write(
                "add.cl",
                "kernel void add(global int* out, int n) { if (get_global_id(0) < n) out[get_global_id(0)] += P < 3; }");
        user.write("add.yaml", CAMPAIGN);
        user.start("worker", "--device", "cpu");
        served.awaitWorkers(1, Heartbeat.State.IDLE);
        String id = user.ask("submit", "add.yaml").get("id").asText();
        assertThat(user.start("status", id).exits(0).out()).contains("worker --device opencl");

        user.ask("cancel", id);

        // PoCL then offers the CPU twice, under two names.
        user.environment.put("POCL_DEVICES", "basic pthread");
        user.start("worker", "--device", "opencl:0", "--device", "opencl:1");
        served.awaitWorkers(3, Heartbeat.State.IDLE);
        JsonNode targets = user.ask("submit", "add.yaml", "--wait").get("targets");

        assertThat(User.list(targets)).hasSize(2).allSatisfy(target -> {
            assertThat(target.at("/counts/passed").asInt()).isEqualTo(2);
            assertThat(target.at("/counts/wrong_result").asInt()).isEqualTo(1);
            assertThat(User.list(target.at("/best/checked")))
                    .map(JsonNode::asText)
                    .contains("other_sizes", "initial_contents");
        });
        assertThat(User.list(user.ask("compare", "add").get("devices")))
                .map(device -> device.get("device"))
                .containsExactlyInAnyOrderElementsOf(User.list(targets).stream()
                        .map(target -> target.get("device"))
                        .toList());
        user.start("export", "add", "-o", "add.json").exits(0);
        assertThat(Files.readString(user.file("add.json"))).contains("\"backend\":\"opencl\"");
    }

    @Test
    void anotherMachinesArchitectureIsRefusedAndAFailingBaselineIsNotBlamedOnTheDevice() throws Exception {
        user.write("add.cl", "kernel void add(global int* out, int n) { out[get_global_id(0) + 1] = P; }");
        user.write("add.yaml", CAMPAIGN.replace("[1, 2, 3]", "'range(1, 60)'"));

        assertThat(user.start("check", "add.yaml", "--compile", "--arch", "gfx0")
                        .exits(2)
                        .err())
                .contains("gfx0", "this machine has ");
        assertThat(user.start("tune", "add.yaml").exits(1).err())
                .contains("wrote past the end of out")
                .doesNotContain("set aside");
    }

    @Test
    void withNoDriverOnlyOpenClCampaignsAreRefused() throws Exception {
        user.environment.put(
                "OCL_ICD_VENDORS", Files.createDirectory(user.file("vendors")).toString());
        user.environment.put("OCL_ICD_FILENAMES", "");
        user.write("add.cl", "");
        user.write("add.yaml", CAMPAIGN);

        assertThat(user.start("tune", "add.yaml").exits(3).err()).contains("no OpenCL device", "Install");
        assertThat(user.ask("check", "add.yaml").get("variants").asInt()).isEqualTo(3);
        assertThat(User.list(user.ask("doctor")))
                .anyMatch(finding -> finding.get("subject").asText().equals("OpenCL")
                        && !finding.get("fix").asText().isEmpty());
        Samples.kernel(user, 2, "");
        assertThat(user.ask("tune", "add.yaml").at("/targets/0/counts/passed").asInt())
                .isEqualTo(2);
    }
}
