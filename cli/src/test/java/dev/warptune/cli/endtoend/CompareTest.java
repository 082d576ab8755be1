package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.cli.command.Typed;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.message.Heartbeat;
import dev.warptune.common.npy.Npy;
import dev.warptune.common.workload.ElementType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(600)
@Tag("slow")
class CompareTest {
    /** P=2 wins on the A100 and P=30 on the H100, and each step away costs 1/16. */
    private static final String FILLED = "[[1.0,2.75],[2.75,1.0]]";

    @RegisterExtension
    final User user = new User();

    /** In this process, of the store itself. */
    private JsonNode local(String data, String... words) throws Exception {
        return Typed.run(Stream.concat(Arrays.stream(words), Stream.of("--data", user.file(data)))
                        .toArray())
                .json();
    }

    private JsonNode remote(Served served, String... words) throws Exception {
        return Typed.run(Stream.concat(
                                Arrays.stream(words),
                                Stream.of("--server", served.url(), "--token-file", user.file("served/token")))
                        .toArray())
                .json();
    }

    private String submit(Served served, String device, int budget, String... more) throws Exception {
        Stream<String> words = Stream.of(
                "submit",
                user.file("add.yaml").toString(),
                "--wait",
                "--strategy=exhaustive",
                "--on=" + device,
                "--budget=" + budget);
        return remote(served, Stream.concat(words, Arrays.stream(more)).toArray(String[]::new))
                .get("id")
                .asText();
    }

    @Test
    void theFleetFillsMissingCellsAndEveryQueryAnswersBesideARunningCampaign() throws Exception {
        Served served = new Served(user);
        Samples.kernel(user, 20_000, "");
        String file = user.file("add.yaml").toString();
        user.start(
                "worker",
                "--replay-delay",
                "20ms",
                "--device",
                Samples.recording(user, "NVIDIA A100", 20_000, 2),
                "--device",
                Samples.recording(user, "NVIDIA H100", 20_000, 30));
        served.awaitWorkers(2, Heartbeat.State.IDLE);
        String first = submit(served, "A100", 5);
        submit(served, "H100", 32);
        assertThat(remote(served, "compare", "add").get("transfer").toString()).isEqualTo("[[1.0,2.75],[null,1.0]]");

        user.write("more.yaml", Files.readString(user.file("add.yaml")) + "# The coordinator lacks this file.\n");
        Path more = user.file("more.yaml");
        assertThat(local("served", "compare", "add", "--fill", "--inputs", more.toString())
                        .get("transfer")
                        .toString())
                .isEqualTo(FILLED);
        var uploaded = LocalCampaign.read(more, List.of())
                .campaign()
                .submission()
                .files()
                .get("more.yaml");
        String token = Files.readString(user.file("served/token")).strip();
        assertThat(served.request("GET", "/api/v1/blobs/" + uploaded, token, "").body())
                .contains("lacks this file");

        String running = remote(served, "submit", file, "--strategy", "exhaustive")
                .get("id")
                .asText();
        User.await(
                "its first results to be stored",
                () -> local("served", "status", running).findValues("best").stream()
                                .filter(JsonNode::isObject)
                                .count()
                        == 2);
        for (String[] words : List.of(
                new String[] {"best", "add", "--arch", "sm_86"},
                new String[] {"best", "add", "--all"},
                new String[] {"compare", "add"},
                new String[] {"list"},
                new String[] {"results", "add"},
                new String[] {"explain", "add", "--arch", "sm_80"},
                new String[] {"export", "add"})) {
            assertThat(List.of(local("served", words), remote(served, words)))
                    .as(words[0])
                    .allMatch(answer -> answer.findValues("config").toString().contains("{\"P\":2}"));
        }
        assertThatThrownBy(() -> remote(served, "compare", first, running)).hasMessageContaining("has not finished");
        assertThat(remote(served, "cancel", running).get("state").asText()).isEqualTo("cancelled");

        String slower = submit(served, "A100", 2, "--fresh");
        assertThat(user.start("compare", first, slower).exits(1).out()).contains("1.063x", "slower", "Regression");
        assertThat(user.start("compare", slower, first).exits(0).out()).contains("faster", "No regression");
    }

    @Test
    void withNoFleetThisMachineFillsTheCellsOfTheDevicesThatItHas() throws Exception {
        Samples.kernel(user, 40, "");
        Files.move(user.file("add.yaml"), user.file("other.yaml"));
        // Too large for `tune` to store.
        byte[] header = Npy.header(ElementType.INT8, 17 << 20);
        Files.write(user.file("table.npy"), Arrays.copyOf(header, header.length + (17 << 20)));
        Samples.kernel(user, 40, "", "constants: [{name: table, type: int8, file: table.npy}]");
        String a100 = Samples.recording(user, "NVIDIA A100", 40, 2);
        String h100 = Samples.recording(user, "NVIDIA H100", 40, 30);
        user.ask("tune", "add.yaml", "--device", a100, "--strategy", "exhaustive", "--budget", "5");
        user.ask("tune", "add.yaml", "--device", h100);

        assertThat(user.start("compare", "add", "--fill", "--using", a100, "--inputs", "other.yaml")
                        .exits(2)
                        .err())
                .contains("--inputs does not have the table.npy");
        assertThat(user.ask("compare", "add", "--fill", "--using", a100, "--using", h100, "--inputs", "add.yaml")
                        .get("transfer")
                        .toString())
                .isEqualTo(FILLED);
        assertThat(local("data", "compare", "add", "--fill").findValuesAsText("screened"))
                .containsOnly("false");
    }
}
