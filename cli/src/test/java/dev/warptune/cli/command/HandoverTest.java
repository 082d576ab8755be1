package dev.warptune.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.json.Json;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What is exported for applications, through real compilers and a real shell. */
@Timeout(180)
@Needs(Prerequisite.GXX)
class HandoverTest {
    private static final Path ROOT = Path.of(System.getProperty("warptune.root"));
    private static final Path SOURCES = ROOT.resolve("cli/src/test/resources/dev/warptune/cli/command");
    private static final String WORD = "\"; */ é ??/ @name@ $(touch x) `y` 'z' \n#error /* \\";

    @TempDir
    static Path folder;

    /** The H100 and the H200 each win with another config than the one that suits both, 256. */
    @BeforeAll
    static void record() throws Exception {
        saxpy("A100", "1000", 1, 2, 3, 4);
        saxpy("A100", "100000", 4, 1, 3, 2);
        saxpy("H100", "1000", 9, 1, 1.1, 2);
        saxpy("H200", "1000", 9, 2, 1.1, 1);
        saxpy("MI250X", "1000", 4, 3, 2, 1);
    }

    /** @param times with a BLOCK of 64, 128, 256 and 512 */
    private static void saxpy(String device, String size, double... times) throws Exception {
        record(
                "saxpy",
                device,
                size,
                IntStream.range(0, times.length)
                        .mapToObj(at -> "\"%d\": {\"BLOCK\": %d, \"ITEMS\": 2, \"time\": %s}"
                                .formatted(at, 64 << at, times[at]))
                        .collect(Collectors.joining(",")),
                "\"BLOCK\", \"ITEMS\"");
    }

    private static void record(String name, String device, String size, String entries, String keys) throws Exception {
        String cache =
                "{\"problem_size\": [%s], \"tune_params_keys\": [%s], \"cache\": {%s}}".formatted(size, keys, entries);
        warptune("import", Files.writeString(folder.resolve("cache"), cache), "--name", name, "--device", device);
    }

    private static Typed warptune(Object... words) throws Exception {
        return Typed.run(Stream.concat(Arrays.stream(words), Stream.of("--data", folder.resolve("data")))
                .toArray());
    }

    private static String export(String name, String format, String... filters) throws Exception {
        return warptune(Stream.concat(Stream.of("export", name, "--format", format), Arrays.stream(filters))
                        .toArray())
                .json()
                .get("text")
                .asText();
    }

    private static String shell(String command) throws Exception {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", "PATH=$PATH:$CUDA_HOME/bin\n" + command)
                .directory(folder.toFile())
                .redirectErrorStream(true);
        builder.environment().putAll(Map.of("SOURCES", SOURCES.toString(), "ROOT", ROOT.toString()));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    private static String blockByMacro(String options) throws Exception {
        return shell("echo BLOCK | g++ -x c -E -P -I. -include tuned.h -DWARPTUNE_MACROS " + options + " - || true")
                .strip();
    }

    @Test
    void oneConfigIsCountedInTheSingular(@TempDir Path home) throws Exception {
        String script =
                "warptune export saxpy --arch gfx90a --format header -o h --data '" + folder.resolve("data") + "'";

        assertThat(new Shell(home).run(script, List.of()))
                .contains("1 config was not checked at other sizes", "\nWrote 1 result in ");
    }

    @Test
    void everyFormatThatHandsOutConfigsGivesTheSharedOneWithinAPercentage() throws Exception {
        String entries =
                "\"a\": {\"B\": 1, \"time\": %s}, \"b\": {\"B\": 2, \"time\": %s}, \"c\": {\"B\": 3, \"time\": 1.02}";
        record("shapes", "A100", "10", entries.formatted(1, 2), "\"B\"");
        record("shapes", "A100", "20", entries.formatted(2, 1), "\"B\"");

        assertThat(export("shapes", "flags", "--size", "n=10")).isEqualTo("-DB=1\n");
        assertThat(export("shapes", "flags", "--size", "n=10", "--within", "3")).isEqualTo("-DB=3\n");
        assertThat(export("shapes", "header", "--within", "3").lines().filter(line -> line.contains("define B ")))
                .containsExactly("#    define B 3", "#    define B 3");
        assertThat(export("shapes", "wisdom", "--within", "3").lines().skip(1))
                .hasSize(2)
                .allMatch(line -> line.contains("\"config\":[3]") && line.contains("\"time\":1.02"));
        assertThatThrownBy(() -> export("shapes", "t4", "--within", "3")).hasMessageContaining("holds every result");
    }

    @Test
    void sizesShareAConfigOnlyIfItIsWithinThePercentageOnEveryDeviceOfTheArchitecture() throws Exception {
        String entries = "\"a\": {\"B\": 1, \"time\": %s}, \"b\": {\"B\": 2, \"time\": %s}";
        record("cards", "H100", "10", entries.formatted(1, 1.02), "\"B\"");
        record("cards", "H200", "10", entries.formatted(1, 1.2), "\"B\"");
        record("cards", "H100", "20", entries.formatted(2, 1), "\"B\"");

        assertThat(export("cards", "flags", "--arch", "sm_90", "--size", "n=10", "--within", "3"))
                .isEqualTo("-DB=1\n");
        assertThat(export("cards", "flags", "--device", "H100", "--size", "n=10", "--within", "3"))
                .isEqualTo("-DB=2\n");
    }

    @Test
    void theHeaderChoosesAsBestDoesAtRunTimeAndInThePreprocessor() throws Exception {
        Files.writeString(folder.resolve("tuned.h"), export("saxpy", "header"));
        shell("g++ -std=c++14 -Wall -Wextra -Werror -I. \"$SOURCES/select.cpp\" -o select");

        for (String row : List.of(
                "sm_80 80 1000 64",
                "sm_80 80 9999 64",
                "sm_80 80 10000 128",
                "sm_89 89 0 64",
                "sm_75 75 5000000000 128",
                "sm_90 90 1000 256",
                "sm_120 120 100000 256",
                "gfx942 0x942 7 512")) {
            String[] cells = row.split(" ", -1);
            assertThat(List.of(
                            warptune("best", "saxpy", "--arch", cells[0], "--size", "n=" + cells[2])
                                    .json()
                                    .at("/config/BLOCK")
                                    .asText(),
                            shell("./select " + cells[1] + " " + cells[2]).strip(),
                            blockByMacro("-DWARPTUNE_ARCH=" + cells[1] + " -DWARPTUNE_SIZE_n=" + cells[2])))
                    .as(row)
                    .containsOnly(cells[3]);
        }
        assertThat(blockByMacro("-DWARPTUNE_ARCH=80")).contains("define WARPTUNE_SIZE_n");
    }

    @Test
    void macrosChooseAmongSeveralSizesAndRefuseAHoleInTheirGrid() throws Exception {
        for (String row : List.of("10,10 1", "10,1000 2", "1000,10 3")) {
            record(
                    "grid",
                    "A100",
                    row.split(" ", -1)[0],
                    "\"\": {\"BLOCK\": " + row.split(" ", -1)[1] + ", \"time\": 1}",
                    "\"BLOCK\"");
        }
        Files.writeString(folder.resolve("tuned.h"), export("grid", "header"));

        assertThat(blockByMacro("-DWARPTUNE_SIZE_x=99 -DWARPTUNE_SIZE_y=100")).isEqualTo("2");
        assertThat(blockByMacro("-DWARPTUNE_SIZE_x=100 -DWARPTUNE_SIZE_y=100")).contains("was not tuned");
    }

    @Test
    @Needs(Prerequisite.NVCC)
    void theHeaderAndTheExampleCompileWithNvccForTwoArchitectures() throws Exception {
        Files.writeString(folder.resolve("tuned.h"), export("saxpy", "header"));

        assertThat(shell("""
                nvcc -Werror all-warnings -I. -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90 \\
                  "$SOURCES/chosen.cu" "$ROOT/configs/application/main.cu" -c""")).isEmpty();
        assertThat(folder.resolve("main.o")).isNotEmptyFile();
    }

    @Test
    void namesAndWordsStayTextInAHeader() throws Exception {
        String word = Json.mapper().writeValueAsString(WORD);
        record(
                "2.linux",
                WORD,
                "",
                "\"\": {\"class\": true, \"unix\": 4, \"a b\": 2, \"a_b\": 3, \"EOF\": -9223372036854775808, \"__LINE__\": 1e-7, \"PLACE\": \"shared\", \"WORD\": "
                        + word + ", \"time\": 1}",
                "\"class\", \"unix\", \"a b\", \"a_b\", \"EOF\", \"__LINE__\", \"PLACE\", \"WORD\"");
        Files.writeString(folder.resolve("tuned.h"), export("2.linux", "header"));

        assertThat(shell("g++ -std=c++14 -Wall -Werror -I. \"$SOURCES/awkward.cpp\" -o awkward && ./awkward"))
                .isEqualTo(WORD + "|" + WORD.replace('\n', ' '));
        assertThatThrownBy(() -> export("2.linux", "flags")).hasMessageContaining("no macro can be called 'a b'");
    }

    @Test
    void flagsAreTheMacrosOfTuningAndOnlyWordsToAShell() throws Exception {
        String word = WORD.replace('é', 'e');
        record(
                "words",
                "A100",
                "",
                "\"\": {\"ON\": true, \"PLACE\": \"l1\", \"WORD\": "
                        + Json.mapper().writeValueAsString(word) + ", \"time\": 1}",
                "\"ON\", \"PLACE\", \"WORD\"");

        assertThat(shell("printf '%s\\n' " + export("words", "flags")).lines())
                .containsExactly("-DON=1", "-DPLACE=l1", "-DPLACE_l1=1", "-DWORD=" + word.replace('\n', ' '));
        assertThat(folder.resolve("x")).doesNotExist();
        assertThat(export("saxpy", "flags", "--arch", "sm_100")).isEqualTo("-DBLOCK=256 -DITEMS=2\n");
        assertThatThrownBy(() -> export("saxpy", "flags", "--arch", "sm_100", "--exact"))
                .hasMessageContaining("no result that matches");
    }

    @Test
    void wisdomHasEachDevicesOwnWinnerInMilliseconds() throws Exception {
        assertThat(export("saxpy", "wisdom", "--arch", "sm_90")).isEqualTo("""
                {"version":"1.0","objective":"time","tunable_parameters":["BLOCK","ITEMS"],"key":"saxpy"}
                {"config":[128,2],"problem_size":[1000],"time":1.0,"environment":{"device_name":"H100"}}
                {"config":[512,2],"problem_size":[1000],"time":1.0,"environment":{"device_name":"H200"}}
                """);
    }
}
