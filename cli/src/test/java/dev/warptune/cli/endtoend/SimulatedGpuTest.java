package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.cli.command.Typed;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The whole CUDA back end, with real NVRTC, on the driver that simulated-gpu.c describes. */
class SimulatedGpuTest {
    @RegisterExtension
    final User user = new User();

    @BeforeEach
    void installTheDriver() throws Exception {
        try (InputStream source = getClass().getResourceAsStream("simulated-gpu.c")) {
            Files.copy(source, user.file("driver.c"));
        }
        user.startAny(List.of("cc", "-shared", "-fPIC", "driver.c", "-o", "libcuda.so.1"))
                .exits(0);
        Files.copy(user.file("libcuda.so.1"), user.file("libnvidia-ml.so.1"));
        user.environment.put(
                "LD_LIBRARY_PATH", user.file("") + ":" + System.getenv().getOrDefault("LD_LIBRARY_PATH", "/"));
    }

    private Running ended(Running running) throws Exception {
        User.await("its end", () -> !running.alive());
        assumeTrue(System.getenv("CI") != null || !running.err().contains("no NVRTC"), "NVRTC is not installed");
        return running;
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

        JsonNode target =
                ended(user.start("tune", "k.yaml", "--json")).exits(0).json().at("/targets/0");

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

        JsonNode checks = ended(user.start("selftest", "--json")).exits(1).json();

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
