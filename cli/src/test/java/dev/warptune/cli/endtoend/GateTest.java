package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.common.content.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The kernel sleeps, so its times are far enough apart on any machine. */
@Tag("slow")
class GateTest {
    /** The gate stops measuring once a variant is no slower, so noise can decide between these two. */
    private static final List<String> NO_SLOWER = List.of("same", "faster");

    @RegisterExtension
    final User user = new User();

    @BeforeEach
    void writeTheGateFile() throws Exception {
        user.write("pause.h", "#define PAUSE_US 4000\n");
        user.write("scale.c", """
                #include <unistd.h>
                #include "pause.h"
                void scale(int *sum, int *out, const int *in, int n) {
                    for (int i = 0; i < n; i++) out[i] = 2 * in[i];
                    *sum = n;
                    usleep(PAUSE_US * NAPS);
                }
                """);
        user.write("scale.yaml", """
                name: scale
                kernel: {source: scale.c, function: scale}
                sizes: {n: [16, 32]}
                parameters: {NAPS: [3, 1]}
                arguments:
                  - {name: sum, type: int32, length: 1, output: true}
                  - {name: out, type: int32, length: n, output: true}
                  - {name: in, type: int32, length: n, min: 1, max: 99}
                  - {name: count, type: int32, value: n}
                """);
        user.ask("gate", "scale.yaml", "--write", "gate.json");
        Scratch.delete(user.file("data"));
    }

    private void edit(String file, String old, String replacement) throws IOException {
        String text = Files.readString(user.file(file));
        assertThat(text).contains(old);
        user.write(file, text.replace(old, replacement));
    }

    private JsonNode gate(int status) throws Exception {
        return user.start("gate", "scale.yaml", "--against", "gate.json", "--tolerance", "30", "--json")
                .exits(status)
                .json();
    }

    private static List<String> findings(JsonNode judgement) {
        return judgement.findValuesAsText("finding");
    }

    @Test
    void anUnchangedCampaignPassesAndASlowdownFailsEveryTimeAtItsOwnSize() throws Exception {
        String written = Files.readString(user.file("gate.json"));
        assertThat(findings(gate(0))).containsExactly("same", "same");

        edit("pause.h", "4000", "(n == 32 ? 12000 : 4000)");
        JsonNode judged = gate(1);
        assertThat(findings(judged).get(0)).isIn(NO_SLOWER);
        assertThat(findings(judged).get(1)).isEqualTo("slower");
        assertThat(judged.at("/changes/1/ratio").asDouble()).isGreaterThan(1.3);
        assertThat(user.start("gate", "scale.yaml", "--against", "gate.json", "--tolerance", "30")
                        .exits(1)
                        .out())
                .contains("n=32: today's winner takes", "The gate fails")
                .doesNotContain("n=16:");
        assertThat(user.file("gate.json")).hasContent(written);
    }

    @Test
    void changedOutputsFailByNameEvenWithALooserToleranceAndSoDoesASizeWhereNothingPasses() throws Exception {
        edit("scale.c", "2 * in[i]", "2 * in[i] + (i == 20)");
        edit("scale.yaml", "length: n, output: true", "length: n, output: true, atol: 5");
        JsonNode judged = gate(1);
        assertThat(findings(judged).get(0)).isIn(NO_SLOWER);
        assertThat(findings(judged).get(1)).isEqualTo("different");
        assertThat(judged.at("/changes/1/message").asText()).contains("out[20] is");

        edit("scale.c", "*sum = n;", "*sum = ;");
        judged = gate(1);
        assertThat(findings(judged)).containsExactly("broken", "broken");
        assertThat(judged.at("/changes/0/message").asText()).contains("scale.c");
    }

    @Test
    void aChangeAtOnlyADeclaredSizeFailsAndSoDoesAnotherValueOfAConstant() throws Exception {
        edit("scale.c", "void scale(", "int factor;\nvoid scale(");
        edit("scale.c", "2 * in[i]", "factor * in[i]");
        edit(
                "scale.yaml",
                "[16, 32]}",
                "16}\nverify: {also_at: [{n: 19}]}\nconstants: [{name: factor, type: int32, value: 2}]");
        user.ask("gate", "scale.yaml", "--write", "gate.json");

        edit("scale.c", "i < n;", "i < n / 8 * 8;");
        assertThat(gate(1).at("/changes/0/message").asText())
                .startsWith("at n=19 (verify.also_at), the outputs have changed: ")
                .contains("out[16]");

        edit("scale.yaml", "value: 2}", "value: 3}");
        assertThat(gate(1).at("/changes/0/message").asText()).isEqualTo("the constant factor has another value");
    }

    @Test
    void parametersAndSizesMayChangeButArgumentsMayNot() throws Exception {
        edit("scale.c", "* NAPS", "/ HASTE");
        edit("scale.yaml", "NAPS: [3, 1]", "HASTE: [1, 8]");
        edit("scale.yaml", "[16, 32]", "[32, 64]");
        JsonNode judged = gate(0);
        assertThat(findings(judged).get(0)).isIn(NO_SLOWER);
        assertThat(findings(judged)).endsWith("added", "absent").hasSize(3);
        assertThat(judged.at("/changes/0/before/config")).hasToString("{\"NAPS\":1}");
        assertThat(judged.at("/changes/0/after/config")).hasToString("{\"HASTE\":8}");

        assertThat(user.start("gate", "scale.yaml", "--against", "gate.json", "--size", "n=8")
                        .exits(1)
                        .err())
                .contains("none of the campaign's sizes");

        edit("scale.yaml", "length: 1,", "length: 2,");
        assertThat(gate(1).at("/changes/0/message").asText())
                .isEqualTo("the arguments have changed: it had the output sum (1 of int32);"
                        + " it now has the output sum (2 of int32)");
    }

    @Test
    void aSearchThatMissesTheSavedConfigPassesWhileThatConfigIsStillAllowed() throws Exception {
        edit("scale.yaml", "arguments:", "search: {budget: 1}\narguments:");
        JsonNode judged = gate(0);
        assertThat(judged.at("/changes/0/after/config/NAPS").asInt()).isEqualTo(1);
        assertThat(judged.get("warnings").toString()).contains("today's search chose NAPS=3");

        edit("scale.yaml", "[3, 1]", "[3]");
        assertThat(findings(gate(1))).containsExactly("slower", "slower");
    }
}
