package dev.warptune.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs no browser; DashboardTest opens a report in one. */
class ReportTest {
    @TempDir
    Path folder;

    @Test
    void aCampaignInWhichNothingPassedStillHasAReportWithItsErrors() throws Exception {
        Path export = Files.writeString(folder.resolve("broken.json"), """
                {"warptune_export": 1, "name": "broken", "source": "%s", "recorded": "2026-01-01T00:00:00Z",
                 "targets": [{"backend": "cuda", "device": "GPU", "arch": "sm_90", "driver": "1", "compiler": "1", "size": {},
                   "results": [{"config": {"P": 1}, "status": "compile_error", "message": "no vector<T> here"}]}]}
                """.formatted("0".repeat(64)));
        Path report = folder.resolve("report.html");
        Typed.run("import", export, "--data", folder.resolve("data"));

        JsonNode written = Typed.run("report", "broken", "-o", report, "--data", folder.resolve("data"))
                .json();

        assertThat(written.get("bytes").asLong()).isEqualTo(Files.size(report));
        assertThat(report)
                .content(StandardCharsets.UTF_8)
                .contains("no vector\\u003cT> here", "no variant of broken has passed");
    }

    @Test
    void aReportThatCannotBeMadeLeavesTheOldFile() throws IOException {
        Path report = Files.writeString(folder.resolve("report.html"), "old");

        assertThatThrownBy(() -> Typed.run("report", "absent", "-o", report, "--data", folder.resolve("data")))
                .isInstanceOfSatisfying(
                        Problem.class, problem -> assertThat(problem.kind()).isEqualTo(Problem.Kind.NO_ANSWER));
        assertThat(report).hasContent("old");
    }
}
