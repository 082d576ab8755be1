package dev.warptune.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.cli.terminal.Terminal;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/**
 * Follows each page from top to bottom, with an empty store, in a folder that has a copy of {@code configs}. Every
 * {@code sh} block must succeed. An HTML comment right before a block says what else to do with it:
 *
 * <ul>
 *   <li>{@code not run: WHY}: only check its syntax, and parse its warptune commands.
 *   <li>{@code not run `tune` `nvcc`: WHY}: run all but these, and only parse those of them that are warptune's.
 *   <li>{@code given: SCRIPT}: first make what the page takes the reader to have.
 *   <li>{@code file: NAME}: save it.
 *   <li>{@code printed}: the last script printed each of its lines.
 * </ul>
 */
class ManualTest {
    private static final Pattern MARK = Pattern.compile("(?s)(not run|given|file)((?: `[^`]+`)*): (\\S.*)|printed");
    private static final Pattern COMMAND = Pattern.compile("(?m)(?:^|[\\s(])(?:\\./)?(warptune [-a-z][^\n|;&)#>]*)");
    private static final Pattern OPTION = Pattern.compile("(?<![\\w-])--?[a-z][a-z-]*");

    /** Its commands take minutes, or a GPU, so they need no marks. */
    private static final String BENCHMARKS = "docs/benchmarks.md";

    @TempDir
    Path home;

    static List<Page> pages() throws IOException {
        return Page.all();
    }

    @ParameterizedTest
    @MethodSource("pages")
    @Needs({
        Prerequisite.CC,
        Prerequisite.GXX,
        Prerequisite.NVRTC,
        Prerequisite.NVCC,
        Prerequisite.NVDISASM,
        Prerequisite.OPENCL
    })
    @Tag("slow")
    void whatAPageShowsWorks(Page page) throws Exception {
        follow(page);
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadToFilesAndHeadings(Page page) throws IOException {
        for (String link : page.links()) {
            String[] parts = link.split("#", 2);
            Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
            assertThat(target).as("%s in %s", link, page).exists();
            if (parts.length == 2) {
                assertThat(Page.read(target).anchors())
                        .as("%s in %s", link, page)
                        .contains(parts[1]);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void commandsInTheTextHaveTheOptionsThatTheyAreGiven(Page page) {
        Map<String, CommandLine> commands = commands();
        for (String span : page.codeSpans()) {
            CommandLine command =
                    commands.get(span.replaceFirst("^warptune ", "").split(" ", 2)[0]);
            if (command != null) {
                assertThat(OPTION.matcher(span).results().map(MatchResult::group))
                        .as("`%s` in %s", span, page)
                        .isSubsetOf(command.getCommandSpec().optionsMap().keySet());
            }
        }
    }

    @Test
    void theReadmeListsEveryPageAndTheReferenceEveryCommand() throws IOException {
        assertThat(Page.read(Page.ROOT.resolve("README.md")).links())
                .containsAll(pages().stream()
                        .map(Page::toString)
                        .filter(name -> name.startsWith("docs/"))
                        .toList());
        assertThat(Page.read(Page.ROOT.resolve("docs/commands.md")).codeSpans().stream()
                        .map(span -> span.split(" ", 2)[0]))
                .containsAll(commands().keySet());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "```sh~warptune best nothing~```| nothing",
                "```sh~false && true~true~```| exit status",
                "```sh~warptune ui~```| ends by itself",
                "```bash~true~```| bash",
                "<!-- not run -->~```sh~true~```| not run",
                "<!-- not run: why -->~```sh~X=1 warptune serve --prot 1~```| --prot",
                "<!-- not run `tune`: why -->~```sh~warptune tune a.yaml --buget 1~```| --buget",
                "```sh~echo one~```~<!-- printed -->~```text~two~```| two"
            })
    void aPageThatHasDriftedFails(String lines, String named) throws IOException {
        Page page = Page.read(Files.writeString(home.resolve("page.md"), lines.replace('~', '\n')));

        assertThatThrownBy(() -> follow(page)).hasMessageContaining(named);
    }

    private void follow(Page page) throws Exception {
        Shell shell = new Shell(home);
        String printed = shell.run("cp -R \"$ROOT/configs\" .", List.of());
        for (Page.Block block : page.blocks()) {
            assertThat(block.language())
                    .as("the language of a block in %s", page)
                    .isIn("sh", "text", "yaml", "json", "c", "cpp", "cuda", "python");
            String script = block.text();
            List<String> skipped = new ArrayList<>();
            for (String text :
                    page.toString().equals(BENCHMARKS) ? List.of("not run: it is a benchmark") : block.marks()) {
                assertThat(text).as("a comment in %s", page).matches(MARK);
                Matcher mark = MARK.matcher(text);
                switch (mark.matches() && mark.group(1) != null ? mark.group(1) : text) {
                    case "given" -> shell.run(mark.group(3), List.of());
                    case "file" -> Files.writeString(shell.folder().resolve(mark.group(3)), block.text());
                    case "printed" ->
                        assertThat(printed).contains(block.text().lines().toList());
                    default -> {
                        if (mark.group(2).isEmpty()) {
                            skipped.add("*");
                            script = onlyWarptune(shell, script);
                        } else {
                            skipped.add(mark.group(2).replace("`", "").strip());
                        }
                    }
                }
            }
            if (block.language().equals("sh")) {
                printed = shell.run(script, List.of(String.join(" ", skipped).split(" ")));
            }
        }
    }

    private static String onlyWarptune(Shell shell, String script) throws IOException {
        Files.writeString(shell.folder().resolve("unrun.sh"), script);
        return COMMAND.matcher(script.replace("\\\n", " "))
                .results()
                .map(command -> command.group(1))
                .collect(Collectors.joining("\n", "bash -n unrun.sh\n", "\n"));
    }

    private static Map<String, CommandLine> commands() {
        return Commands.forArguments(new Context(new Terminal(System.out, System.err, 0)), List.of())
                .getSubcommands();
    }
}
