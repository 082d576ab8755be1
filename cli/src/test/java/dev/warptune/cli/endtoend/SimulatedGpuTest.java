package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.cli.command.Typed;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.testing.SimulatedDriver;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The whole CUDA back end, with real NVRTC, on the driver that simulated-gpu.c describes. */
@Needs({Prerequisite.CC, Prerequisite.NVRTC})
@Tag("slow")
class SimulatedGpuTest {
    @RegisterExtension
    final User user = new User();

    @BeforeEach
    void installTheDriver() throws Exception {
        user.environment.put("LD_LIBRARY_PATH", SimulatedDriver.install("simulated-gpu.c", user.file("")));
    }

    /** Ahead of any real one on the PATH. */
    private void installTheSanitizer() throws Exception {
        user.write("toolkit/bin/started", "");
        try (InputStream script = getClass().getResourceAsStream("simulated-sanitizer")) {
            Files.copy(script, user.file("toolkit/bin/compute-sanitizer"));
        }
        assertThat(user.file("toolkit/bin/compute-sanitizer").toFile().setExecutable(true))
                .isTrue();
        user.environment.put("CUDA_PATH", System.getenv().getOrDefault("CUDA_HOME", ""));
        user.environment.put("CUDA_HOME", user.file("toolkit").toString());
        user.environment.put("CUDA_VISIBLE_DEVICES", "0");
    }

    private void writeCampaignWithFastFaults(String sanitize) throws Exception {
        user.write("k.cu", "__global__ void k(int* out) { *out = 1; }");
        user.write("k.yaml", """
                name: k
                kernel: {source: k.cu, function: k}
                parameters: {THREADS: [2, 7, 8, 9]}
                launch: {block: THREADS, grid: 1, shared_bytes: 16}
                arguments: [{name: out, type: int32, length: 1, output: true}]
                verify: {sanitize: %s}
                """.formatted(sanitize));
    }

    @Test
    void eachOfTheSanitizersToolsRejectsAWinnerUnlessItIsTurnedOff() throws Exception {
        installTheSanitizer();
        writeCampaignWithFastFaults("auto");

        JsonNode best = user.start("tune", "k.yaml", "--json").exits(0).json().at("/targets/0/best");

        assertThat(best.at("/config/THREADS").asInt()).isEqualTo(2);
        assertThat(User.list(best.get("checked"))).map(JsonNode::asText).contains("memory", "races", "barriers");
        assertThat(user.ask("results", "k").findValuesAsText("message"))
                .contains(
                        "the races check: Race reported between Write access at k+0x10 and Read access at k+0x20",
                        "the memory check: Invalid __global__ read of size 4 bytes at k+0x30",
                        "the barriers check: Barrier error detected. Divergent thread(s) in block.");
        assertThat(Files.readAllLines(user.file("toolkit/bin/started")))
                .containsExactlyInAnyOrder("memcheck", "racecheck", "synccheck");

        writeCampaignWithFastFaults("false");
        JsonNode target = user.ask("tune", "k.yaml").at("/targets/0");

        assertThat(target.get("reused").asInt()).isEqualTo(4);
        assertThat(target.at("/best/config/THREADS").asInt()).isBetween(7, 9);
        assertThat(target.at("/best/unchecked/races").asText()).isEqualTo("verify.sanitize is false");
        assertThat(User.list(target.at("/best/checked"))).map(JsonNode::asText).contains("stray_reads");
        assertThat(Files.readAllLines(user.file("toolkit/bin/started"))).hasSize(3);
    }

    @Test
    void aSanitizerThatCannotWatchTheGpuPassesNothingAndFailsACampaignThatInsistsOnIt() throws Exception {
        installTheSanitizer();
        user.environment.put("SIMULATED_UNSUPPORTED", "yes");
        writeCampaignWithFastFaults("auto");
        user.write("k.yaml", Files.readString(user.file("k.yaml")).replace("[2, 7, 8, 9]", "[2, 4]"));

        JsonNode target = user.start("tune", "k.yaml", "--json").exits(0).json().at("/targets/0");

        for (JsonNode pick : List.of(target.get("best"), target.at("/ties/0"))) {
            assertThat(User.list(pick.get("checked")))
                    .map(JsonNode::asText)
                    .doesNotContain("memory", "races", "barriers");
            assertThat(pick.at("/unchecked/races").asText())
                    .isEqualTo("compute-sanitizer's racecheck failed: Error: Device not supported.");
        }

        writeCampaignWithFastFaults("true");
        user.write("k.yaml", Files.readString(user.file("k.yaml")).replace("[2, 7, 8, 9]", "[2, 4]"));
        assertThat(user.start("tune", "k.yaml").exits(1).err())
                .contains("k.yaml:6: sanitize is true, but", "Device not supported");
    }

    @Test
    void theSecondGpuIsKnownByItsUuidItsSlowClockIsFlaggedAndAFaultStaysWithItsVariant() throws Exception {
        user.environment.put("CUDA_VISIBLE_DEVICES", "1");
        user.write("k.cu", "__global__ void k(int* out) { *out = 1; }");
        user.write("k.yaml", """
                name: k
                kernel: {source: k.cu, function: k}
                parameters: {THREADS: [2, 3, 4, 5]}
                launch: {block: THREADS, grid: 1}
                arguments: [{name: out, type: int32, length: 1, fill: zeros, output: true}]
                """);

        JsonNode target = user.start("tune", "k.yaml", "--json").exits(0).json().at("/targets/0");

        assertThat(target.get("device").asText()).isEqualTo("Simulated second");
        JsonNode conditions = target.at("/best/conditions");
        assertThat(conditions.get("sm_clock_mhz").asInt()).isEqualTo(1100);
        assertThat(conditions.get("power_w").asInt()).isEqualTo(222);
        assertThat(conditions.get("throttled").asBoolean()).isTrue();
        assertThat(target.at("/best/time_us").asDouble()).isCloseTo(100, within(0.5));
        assertThat(Typed.run("results", "k", "--data", user.file("data")).json().findValuesAsText("status"))
                .containsExactly("passed", "crashed", "passed", "launch_error");
    }

    /** Since no kernel runs, the self-test's other checks must fail, and with them the command. */
    @Test
    void theFlushFollowsL2AndNeitherRestoringNorARisingClockIsTimed() throws Exception {
        user.environment.put("CUDA_VISIBLE_DEVICES", "0");

        JsonNode checks = user.start("selftest", "--json").exits(1).json();

        assertThat(User.list(checks).stream()
                        .filter(check -> check.get("ok").asBoolean())
                        .map(check -> check.get("fault").asText()))
                .as("%s", checks)
                .contains(
                        "passed_cold_is_slower",
                        "passed_restoring_is_not_timed",
                        "passed_empty_kernel_takes_time",
                        "passed_first_after_a_rest_ties",
                        "launch_error_empty_grid",
                        "launch_error_shared_300k",
                        "passed_shared_64k");
    }
}
