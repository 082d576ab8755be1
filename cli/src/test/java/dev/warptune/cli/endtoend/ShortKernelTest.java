package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.testing.SimulatedDriver;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The CUDA back end, with real NVRTC, on the driver that placed-gpu.c describes. */
@Needs({Prerequisite.CC, Prerequisite.NVRTC})
@Tag("slow")
class ShortKernelTest {
    @RegisterExtension
    final User user = new User();

    @BeforeEach
    void installTheDriver() throws Exception {
        user.environment.put("LD_LIBRARY_PATH", SimulatedDriver.install("placed-gpu.c", user.file("")));
        user.write("k.cu", "__global__ void brief(int* out, int us) { *out = us; }");
    }

    private void campaign(int us, int threads) throws Exception {
        user.write("k.yaml", """
                name: k
                kernel: {source: k.cu, function: brief}
                parameters: {THREADS: [%d]}
                launch: {block: THREADS, grid: 1}
                arguments: [{name: out, type: int32, length: 1, output: true}, {name: us, type: int32, value: %d}]
                """.formatted(threads, us));
    }

    @Test
    void aShortKernelIsTimedAtFourPlacementsAndTheGateJudgesItOnAnotherGpu() throws Exception {
        user.environment.put("CUDA_VISIBLE_DEVICES", "1");
        campaign(3, 32);
        Running written = user.start("gate", "k.yaml", "--write", "gate.json", "--json");

        JsonNode best = written.exits(0).json().at("/targets/0/best");
        assertThat(best.get("time_us").asDouble()).isCloseTo(3.15, within(0.02));
        assertThat(best.at("/interval_us/0").asDouble()).isLessThan(2.92);
        assertThat(best.at("/interval_us/1").asDouble()).isGreaterThan(3.38);

        user.environment.put("CUDA_VISIBLE_DEVICES", "0");
        campaign(4, 2048);
        assertThat(user.start("gate", "k.yaml", "--against", "gate.json")
                        .exits(1)
                        .out())
                .contains("broken");

        campaign(4, 64);
        JsonNode judged = user.start("gate", "k.yaml", "--against", "gate.json", "--json")
                .exits(1)
                .json();
        assertThat(judged.at("/changes/0/finding").asText()).isEqualTo("slower");
        assertThat(judged.at("/changes/0/ratio").asDouble()).isCloseTo(4.15 / 3.15, within(0.01));
        assertThat(judged.get("warnings").toString()).contains("were tuned on Simulated second");
    }
}
