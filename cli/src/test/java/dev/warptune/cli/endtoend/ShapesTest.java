package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.common.message.Heartbeat;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A spreadsheet of shapes, from the submitter's disk through a fleet to the configs that are handed out. */
@Tag("slow")
class ShapesTest {
    @RegisterExtension
    final User user = new User();

    @Test
    void shapesFromAFileAreSummarisedInOneTableAndKeepTheirResultsWhenMoreAreAdded() throws Exception {
        Samples.kernel(user, 9, "");
        user.write("add.yaml", Files.readString(user.file("add.yaml")).replace("{n: 64}", "{file: shapes.csv}"));
        user.write("shapes.csv", "\ufefflayer;n\r\nup;64\r\ndown;128\r\ngate;1 024\r\n;\r\n");
        Served served = new Served(user);
        try (Running worker = user.start("worker", "--device", Samples.recording(user, "Recorded", 9, 1))) {
            served.awaitWorkers(1, Heartbeat.State.IDLE);
            String summary = user.start("submit", "add.yaml", "--wait").exits(0).out();

            assertThat(summary)
                    .contains("3 sizes, 27 variants, 24 passed")
                    .containsPattern("\n  n=1024 +P=1 +1.000 ms .* 1.06x +1\n")
                    .containsOnlyOnce("launch_error")
                    .contains("3 launch_error, first P=7", "[at all 3 sizes");
            assertThat(user.start("status", "add", "--details").exits(0).out()).contains("n=128: 9 variants, 8 passed");

            user.write("shapes.csv", "n\n128\n256\n");
            assertThat(user.ask("submit", "add.yaml", "--wait").findValuesAsText("reused"))
                    .containsExactly("9", "0");
        }
        JsonNode choices = user.ask("best", "add", "--all", "--within", "3%");
        assertThat(choices).map(best -> best.at("/size/n").asInt()).containsExactly(64, 128, 1024, 256);
        assertThat(choices).allMatch(best -> best.at("/within/configs").asInt() == 1);
        assertThat(user.ask("best", "add", "--size", "n=64", "--within", "3")
                        .at("/within/percent")
                        .asDouble())
                .isEqualTo(3);
    }
}
