package dev.warptune.cli.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.cli.command.Typed;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.content.Hash;
import dev.warptune.common.npy.Npy;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.ElementType;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateFileTest {
    private static final String SOURCE = "// caf\u00e9\r\nvoid k(int *out, const char *in) { *out = P; }";

    @TempDir
    Path folder;

    private Path file() {
        return folder.resolve("gate.json");
    }

    @BeforeEach
    void writeTheCampaign() throws IOException {
        Files.writeString(folder.resolve("k.c"), SOURCE);
        Files.writeString(folder.resolve("k.yaml"), """
                name: k
                kernel: {source: k.c, function: k}
                parameters: {P: [1, 77]}
                arguments: [{name: out, type: int32, length: 1, output: true}, {name: in, type: int8, file: in.npy}]
                """);
        array(100);
        save();
    }

    private void array(int length) throws IOException {
        byte[] header = Npy.header(ElementType.INT8, length);
        Files.write(folder.resolve("in.npy"), Arrays.copyOf(header, header.length + length));
    }

    private LocalCampaign today() {
        return LocalCampaign.read(folder.resolve("k.yaml"), List.of());
    }

    private void save() throws IOException {
        Config config = new Config(Map.of("P", new Value.Int(77)));
        try (OutputStream out = Files.newOutputStream(file())) {
            GateFile.of(today(), List.of(new GateFile.Winner("A", "x86_64", Config.EMPTY, config)))
                    .write(out);
        }
    }

    private static void assertRefused(ThrowingCallable call, int status, String cause) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        Problem.class,
                        problem -> assertThat(problem.kind().exitStatus()).isEqualTo(status))
                .hasMessageContaining(cause);
    }

    @Test
    void theSourceAndSmallArraysComeBackWholeAfterGitHasChangedTheLineEndings() throws IOException {
        String text = Files.readString(file());
        assertThat(text).contains("\n        \"name: k\",\n").doesNotContain(folder.toString());
        Files.writeString(file(), text.replace("\n", "\r\n"));
        Files.writeString(folder.resolve("k.c"), "void k(int *out, const char *in) {}");
        array(200);

        SavedCampaign saved = SavedCampaign.read(file(), today());

        try (InputStream source = saved.blobs().open(Hash.of(SOURCE.getBytes(StandardCharsets.UTF_8)))) {
            assertThat(new String(source.readAllBytes(), StandardCharsets.UTF_8))
                    .isEqualTo(SOURCE);
        }
        SavedCampaign.Winner winner = saved.winners().get(0);
        assertThat(winner.variant().config()).hasToString("P=77");
        assertThat(winner.instance().workload().arrays().map(array -> array.length()))
                .containsExactly(1L, 100L);
    }

    @Test
    void aLargeArrayIsTakenFromTodaysCampaignAndFailsTheGateOnceItChanges() throws IOException {
        array(2 << 20);
        save();
        assertThat(Files.size(file())).isLessThan(2000);
        assertThat(SavedCampaign.read(file(), today()).winners()).hasSize(1);

        array(3 << 20);
        assertRefused(() -> SavedCampaign.read(file(), today()), 1, "in.npy has changed");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"version\": 1| \"version\": 2| upgrade warptune",
                "warptune gate| something else| not a file that",
                "\"winners\": [| <<<<<<< HEAD| at line 6",
                "\"winners\"| \"losers\"| winners is missing",
                "\"config\"| \"other\"| at winners/0, config is missing",
                "\"P\": 77| \"P\": 78| P=78",
                "\"P\": 77| \"P\": null| is damaged",
                "*out = P| *out = 0| in the saved k.c, its content does not match",
                "\"campaign\": \"k.yaml\"| \"campaign\": \"../k.yaml\"| plain relative name"
            })
    void aDamagedFileIsBadInputThatNamesTheFileAndTheCause(String old, String replacement, String cause)
            throws IOException {
        Files.writeString(file(), Files.readString(file()).replace(old, replacement));

        assertRefused(() -> SavedCampaign.read(file(), today()), 2, cause);
        assertRefused(() -> SavedCampaign.read(file(), today()), 2, file().toString());
    }

    @ParameterizedTest
    @CsvSource({
        "--against, missing.json, there is no such file",
        "--against, k.c, is damaged",
        "--against, empty, not a file that",
        "--write, k.c, is not a gate file",
        "--write, nowhere/gate.json, no such folder"
    })
    void theCommandRefusesAWrongFileBeforeItTunes(String option, String name, String cause) throws IOException {
        Files.createFile(folder.resolve("empty"));
        Path data = folder.resolve("data");

        assertRefused(
                () -> Typed.run("gate", folder.resolve("k.yaml"), option, folder.resolve(name), "--data", data),
                2,
                cause);

        assertThat(data).doesNotExist();
        assertThat(Files.readString(folder.resolve("k.c"))).isEqualTo(SOURCE);
    }
}
