package dev.warptune.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TrapsPageTest {
    private static final Path ROOT = Path.of(System.getProperty("warptune.root"));
    private static final Pattern TEST = Pattern.compile("`(\\w+Test)\\.(\\w+)`");
    private static final Pattern CHECK =
            Pattern.compile("`(?:passed|wrong_result|launch_error|crashed|timed_out)_(\\w+)`");

    @Test
    void everyTrapNamesATestAndAllThatIsNamedExists() throws IOException {
        String page = Files.readString(ROOT.resolve("docs/traps.md"));
        Map<String, Path> files = new HashMap<>();
        for (String module : List.of("common", "coordinator", "worker", "cli")) {
            try (Stream<Path> all = Files.walk(ROOT.resolve(module + "/src"))) {
                all.forEach(file -> files.put(String.valueOf(file.getFileName()), file));
            }
        }
        StringBuilder checks = new StringBuilder(Files.readString(files.get("TimerChecks.java")));
        for (String campaign : List.of("faults", "finalists", "sanitized")) {
            checks.append(Files.readString(ROOT.resolve("configs/faults/" + campaign + ".yaml")));
        }

        assertThat(page.lines().filter(line -> line.startsWith("| ") && !line.startsWith("| trap |")))
                .isNotEmpty()
                .allMatch(TEST.asPredicate());
        assertThat(TEST.matcher(page).results())
                .allSatisfy(test -> assertThat(files.get(test.group(1) + ".java"))
                        .content()
                        .contains("void " + test.group(2) + "("));
        assertThat(CHECK.matcher(page).results())
                .isNotEmpty()
                .allSatisfy(check -> assertThat(checks).contains(check.group(1)));
    }
}
