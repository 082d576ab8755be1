package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.cli.command.Commands;
import dev.warptune.cli.command.Context;
import dev.warptune.cli.terminal.Terminal;
import dev.warptune.common.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The coordinator and its worker are real processes. To save their start, the other commands run in this one. */
@Tag("slow")
class ExplainFleetTest {
    @RegisterExtension
    final User user = new User();

    private String url = "";

    private JsonNode ask(String token, String... arguments) throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(new PrintStream(out, true, StandardCharsets.UTF_8), System.err, 0);
        List<String> all = new ArrayList<>(List.of(arguments));
        all.addAll(List.of(
                "--json",
                "--server",
                url,
                "--token-file",
                user.file("served/" + token).toString()));
        picocli.CommandLine line = Commands.forArguments(new Context(terminal), all);
        Callable<Integer> command = line.parseArgs(all.toArray(String[]::new))
                .subcommand()
                .commandSpec()
                .commandLine()
                .getCommand();
        assertThat(command.call()).isZero();
        return Json.read(out.toByteArray(), JsonNode.class);
    }

    @Test
    void aReaderCanExplainAndExportARunAndItsImportExplainsTheSameButRanksApart() throws Exception {
        url = new Served(user).url();
        user.start("worker", "--device", "cpu");
        user.write("wait.c", "#include <unistd.h>\nvoid pause_for(int *x) { usleep(MS * 1000); x[0] = 1; }\n");
        user.write("wait.yaml", """
                name: wait
                kernel: {source: wait.c, function: pause_for}
                parameters: {MS: [400, 10], UNUSED: [a, b, c]}
                constraints: ["MS > 10 or UNUSED != 'c'"]
                arguments: [{name: x, type: int32, length: 1, fill: zeros, output: true}]
                bytes: 4
                metrics: {per_s: 1 / time}
                """);
        String id = ask("token", "submit", user.file("wait.yaml").toString(), "--wait")
                .get("id")
                .asText();
        String file = user.file("wait.json.gz").toString();

        JsonNode own = ask("read-token", "explain", "wait");
        assertThat(own.get("parameters").findValuesAsText("finding")).containsExactly("matters", "same_program");
        assertThat(own.at("/compared/0/config/MS").asInt()).isEqualTo(10);
        assertThat(own.get("peak_gb_s").asDouble()).isPositive();
        assertThat(ask("read-token", "explain", "wait", "UNUSED=a", "UNUSED=b")
                        .get("identical_code")
                        .asBoolean())
                .isTrue();
        assertThatThrownBy(() -> ask("read-token", "explain", "wait", "UNUSED=c"))
                .hasMessageContaining("rules it out");
        ask("read-token", "export", "wait", "-o", file);
        assertThatThrownBy(() -> ask("read-token", "import", file)).hasMessageContaining("read-only");

        String imported = ask("token", "import", file).at("/campaign/id").asText();
        JsonNode copy = ask("read-token", "explain", imported);
        for (String key : List.of("parameters", "compared", "peak_gb_s", "variants", "driver", "compiler")) {
            assertThat(copy.get(key)).as(key).isEqualTo(own.get(key));
        }
        assertThat(ask("token", "import", file).get("added").asBoolean()).isFalse();
        assertThat(ask("read-token", "best", "wait").get("campaign").asText()).isEqualTo(id);
        JsonNode rows = ask("read-token", "results", "wait");
        assertThat(rows).hasSize(10);
        assertThat(rows.findValuesAsText("imported_from")).hasSize(5).containsOnly("wait.json.gz");
        assertThat(rows)
                .filteredOn(row -> !row.has("imported_from"))
                .hasSize(5)
                .allSatisfy(row -> assertThat(row.at("/metrics/per_s").asDouble()
                                * row.get("time_us").asDouble())
                        .isCloseTo(1e6, within(1e-3)));
        assertThat(ask("read-token", "status", "wait").get("id").asText()).isEqualTo(id);

        ask("read-token", "export", "wait", "--format", "t4", "-o", file);
        JsonNode t4 = ask("token", "import", file, "--name", "é+1", "--device", "Big & NVIDIA L4", "--size", "n=2");
        assertThat(t4.at("/campaign/targets/0/arch").asText()).isEqualTo("sm_89");
        assertThat(ask("read-token", "export", "é+1", "--format", "flags", "--size", "n=2", "--exact")
                        .get("text")
                        .asText())
                .startsWith("-DMS=10 -DUNUSED=");
        assertThat(ask("read-token", "export", "wait", "--format", "header")
                        .get("text")
                        .asText())
                .contains("namespace wait {");
    }
}
