package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.cli.command.Typed;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Presses Tab in real, interactive shells, which zsh's module zpty gives a terminal. */
@Needs(Prerequisite.ZSH)
@Tag("slow")
class CompletionTest {
    /** What is typed before Tab, and the last word that the command then gets. */
    private static final Map<String, String> COMPLETED = Map.of(
            "compa", "compare",
            "--debug best x --ex", "--exact",
            "compare x --origin=imp", "--origin=imported",
            "tune camp", "campaign.yaml",
            "tune x --strategy exh", "exhaustive",
            "best --data 'my data' vec", "vector-add",
            "best --data my\\ data vector-add --device NV", "NVIDIA $(touch ran) H200",
            "best --data 'my data' vector-add --size n=8", "n=8192");

    @RegisterExtension
    final User user = new User();

    @ParameterizedTest
    @ValueSource(strings = {"bash", "zsh"})
    void tabCompletesCommandsOptionsFilesAndWhatTheStoreHolds(String shell) throws Exception {

        try (InputStream packed = new GZIPInputStream(
                        Files.newInputStream(User.ROOT.resolve("configs/recorded/vector-add-H200.json.gz")));
                InputStream driver = Objects.requireNonNull(getClass().getResourceAsStream("press-tab.zsh"))) {
            user.write(
                    "export.json",
                    new String(packed.readAllBytes(), StandardCharsets.UTF_8)
                            .replace("NVIDIA H200", "NVIDIA $(touch ran) H200"));
            Files.copy(driver, user.file("press-tab.zsh"));
        }
        Typed.run("import", user.file("export.json"), "--data", user.file("my data"));
        user.write("script", Typed.run("completion", shell).json().get("script").asText());
        user.write("campaign.yaml", "");
        List<String> lines = List.copyOf(COMPLETED.keySet());

        user.startAny(Stream.concat(Stream.of("zsh", "-f", "press-tab.zsh", shell, User.LAUNCHER), lines.stream())
                        .toList())
                .exits(0);

        assertThat(Files.readAllLines(user.file("completed")))
                .isEqualTo(lines.stream().map(COMPLETED::get).toList());
        assertThat(user.file("ran")).doesNotExist();
    }
}
