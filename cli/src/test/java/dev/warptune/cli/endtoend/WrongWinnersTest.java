package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.cli.command.Typed;
import dev.warptune.common.problem.Problem;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Variants in C that are fast because they are wrong, and right ones that only look wrong, from `tune` to the exports. */
@Tag("slow")
class WrongWinnersTest {
    @RegisterExtension
    final User user = new User();

    private Typed typed(String... words) throws Exception {
        return Typed.run(Stream.concat(Stream.of(words), Stream.of("--data", user.file("data")))
                .toArray());
    }

    private static List<String> texts(JsonNode array) {
        return User.list(array).stream().map(JsonNode::asText).toList();
    }

    /** FAST=1 is made to win by a pause in the others. */
    private JsonNode tune(String body, String... more) throws Exception {
        user.write("k.c", """
                #include <unistd.h>
                void k(float* out, const float* in, int n) {
                    if (!FAST) usleep(2000);
                    %s
                }
                """.formatted(body));
        user.write("k.yaml", """
                name: k
                kernel: {source: k.c, function: k}
                arguments:
                  - {name: out, type: float32, length: n, fill: zeros, output: true}
                  - {name: in, type: float32, length: n, min: -1, max: 1}
                  - {name: count, type: int32, value: n}
                """ + String.join("\n", more));
        return user.ask("tune", "k.yaml").at("/targets/0");
    }

    private Running compile(String program) throws Exception {
        user.write("main.cpp", program);
        return user.startAny(List.of("g++", "-std=c++14", "-Wall", "-Werror", "main.cpp", "-o", "main"));
    }

    @Test
    void aStrayReadIsRejectedByNameAndTheNextVariantWins() throws Exception {
        JsonNode target = tune("""
                for (int i = 0; i < n; i++) out[i] = in[i] + (FAST == 1 ? 0 * in[i + 1] : 0);
                if (FAST == 2) (void)((const volatile float*)in)[-20];""", "sizes: {n: 256}", "parameters: {FAST: [0, 1, 2]}");

        assertThat(target.at("/best/config/FAST").asInt()).isZero();
        assertThat(typed("results", "k").json().findValuesAsText("message"))
                .anyMatch(message -> message.startsWith(
                        "the stray_reads check: reads past the end of in: with NaN there, out[255] is NaN"))
                .anyMatch(message -> message.startsWith(
                        "the stray_reads check: reads before the start of in: with an unmapped page"));
    }

    @Test
    void aStandInIsFoundAmongVariantsThatCrashAtAnOddSizeAndMostCrashOnlyOnce() throws Exception {
        String body = """
                int open(const char*, int, ...);
                usleep(1000 * (A + 4 * B));
                if (FAST && n %% 2) write(open("%s", 02101, 0600), "x", 1), __builtin_trap();
                if (!FAST) usleep(20000);
                for (int i = 0; i < n; i++) out[i] = in[i];""".formatted(user.file("crashes"));

        JsonNode target = tune(body, "sizes: {n: 256}", "parameters: {FAST: [0, 1], A: range(4), B: range(4)}");

        assertThat(texts(target.get("warnings")))
                .anySatisfy(warning -> assertThat(warning).contains("is wrong at n=255", "right there is FAST=0"));
        // Trying all 16, and each again in a new process, would take 32.
        assertThat(Files.size(user.file("crashes"))).isBetween(4L, 24L);
    }

    @Test
    void aWinnerThatDropsItsTailIsGivenOnlyForItsOwnSize() throws Exception {
        JsonNode target = tune(
                "for (int i = 0; i < (FAST ? n / 64 * 64 : n); i++) out[i] = in[i];",
                "sizes: {n: 256}",
                "parameters: {FAST: [0, 1]}");

        assertThat(target.at("/best/config/FAST").asInt()).isEqualTo(1);
        assertThat(texts(target.at("/best/checked"))).contains("stray_reads").doesNotContain("other_sizes");
        assertThat(texts(typed("best", "k").json().get("warnings")))
                .anyMatch(warning -> warning.contains("is wrong at n=255"));
        JsonNode elsewhere = typed("best", "k", "--size", "n=320").json();
        assertThat(elsewhere.at("/config/FAST").asInt()).isZero();
        assertThat(texts(elsewhere.get("checked"))).contains("other_sizes");
        assertThat(typed("export", "k", "--format", "flags", "--size", "n=300")
                        .json()
                        .get("text")
                        .asText())
                .isEqualTo("-DFAST=0\n");
        assertThat(typed("export", "k", "--format", "wisdom").json().get("text").asText())
                .contains("\"config\":[0]");

        typed("export", "k", "--format", "header", "-o", user.file("tuned.h").toString());
        compile("""
                #include "tuned.h"
                static_assert(warptune::k::select(0, 256).FAST == 1 && warptune::k::select(0, 300).FAST == 0, "");
                #define WARPTUNE_MACROS
                #define WARPTUNE_SIZE_n 300
                #include "tuned.h"
                static_assert(FAST == 0, "");
                int main() {}
                """).exits(0);

        typed("export", "k", "-o", user.file("k.json").toString());
        Typed.run("import", user.file("k.json"), "--data", user.file("other"));
        assertThat(Typed.run("best", "k", "--size", "n=320", "--data", user.file("other"))
                        .json()
                        .at("/config/FAST")
                        .asInt())
                .isZero();
    }

    @Test
    void theHeaderGivesWhatBestGivesAndRefusesWhatItRefuses() throws Exception {
        tune(
                "if (VEC == 2) usleep(2000); for (int i = 0; i < n; i++) out[i] = in[i];",
                "sizes: {n: [64, 256], width: [16, 32]}",
                "parameters: {FAST: [1], VEC: [2, 4], WIDTH: width}",
                "constraints: [n % VEC == 0]");
        typed("export", "k", "--format", "header", "-o", user.file("tuned.h").toString());

        StringBuilder program = new StringBuilder("#include \"tuned.h\"\nusing namespace warptune::k;\n");
        List<String> given = new ArrayList<>();
        for (String size : List.of("64, 16", "100, 32", "102, 32", "1002, 16", "101, 16", "64, 24")) {
            String asked = "n=" + size.replace(", ", ",width=");
            try {
                JsonNode config = typed("best", "k", "--size", asked).json().get("config");
                given.add(config.get("VEC").asText());
                program.append("static_assert(select(0, %1$s).VEC == %2$s && select(0, %1$s).WIDTH == %3$s, \"\");\n"
                        .formatted(size, config.get("VEC"), config.get("WIDTH")));
            } catch (Problem refused) {
                given.add("none");
                program.append("static_assert(find(0, %s) == -1, \"\");\n".formatted(size));
            }
        }

        assertThat(given).containsExactly("4", "4", "2", "2", "none", "none");
        compile(program + "int main(int count, char**) { return select(0, 64, 23 + count).VEC; }")
                .exits(0);
        user.startAny(List.of(user.file("main").toString())).exits(128 + 4);
        assertThat(compile(program + "constexpr Config none = select(0, 64, 24);")
                        .exits(1)
                        .err())
                .contains("no_config_is_known_to_be_right_at_this_size");
        assertThat(compile(
                                "#define WARPTUNE_MACROS\n#define WARPTUNE_SIZE_n 64\n#define WARPTUNE_SIZE_width 24\n#include \"tuned.h\"\n")
                        .exits(1)
                        .err())
                .contains("no tuned config is known to be right at that size");
    }

    @Test
    void aWinnerThatFailsAtAnotherTunedSizeIsNotGivenForAThird() throws Exception {
        tune(
                "for (int i = 0; i < (FAST && n > 1000 ? 1000 : n); i++) out[i] = in[i];",
                "sizes: {n: [64, 4096]}",
                "parameters: {FAST: [0, 1]}");

        assertThat(typed("best", "k", "--size", "n=100")
                        .json()
                        .at("/config/FAST")
                        .asInt())
                .isZero();
        JsonNode own = typed("best", "k", "--size", "n=64").json();
        assertThat(own.at("/config/FAST").asInt()).isEqualTo(1);
        assertThat(texts(own.get("warnings"))).anyMatch(warning -> warning.contains("(FAST=1) is wrong at n=4096"));
    }

    @Test
    void aReferenceThatIsItselfWrongAtOtherSizesCondemnsNothing() throws Exception {
        JsonNode best = tune(
                        "for (int i = 0; i < (FAST ? n : n / 64 * 64); i++) out[i] = in[i];",
                        "sizes: {n: 256}",
                        "parameters: {FAST: [0, 1]}")
                .get("best");

        assertThat(best.at("/unchecked/other_sizes").asText())
                .isEqualTo("the reference does not run clean at n=255: it leaves some of out unwritten");
        JsonNode elsewhere = typed("best", "k", "--size", "n=320").json();
        assertThat(elsewhere.at("/config/FAST").asInt()).isEqualTo(1);
        assertThat(texts(elsewhere.get("warnings")))
                .anyMatch(warning -> warning.contains("not checked at other sizes"));
    }

    @Test
    void aWinnerThatNeedsZerosIsNamedWithItsArrayItsFillAndTheBestThatDoesNot() throws Exception {
        JsonNode target = tune(
                "for (int i = 0; i < n; i++) if (in[i] > 0) out[i] = in[i]; else if (!FAST) out[i] = 0;",
                "sizes: {n: 256}",
                "parameters: {FAST: [0, 1]}");

        assertThat(texts(target.get("warnings")))
                .anySatisfy(warning ->
                        assertThat(warning).contains("(FAST=1)", "out (fill: zeros)", "does not need it is FAST=0"));
    }

    @Test
    void anOutputThatTheReferenceAddsToDrawsNoWarning() throws Exception {
        JsonNode target =
                tune("for (int i = 0; i < n; i++) out[i] += in[i];", "sizes: {n: 256}", "parameters: {FAST: [0, 1]}");

        assertThat(texts(target.at("/best/checked")))
                .containsExactly("fresh_inputs", "stray_reads", "other_sizes", "initial_contents");
        assertThat(texts(target.get("warnings"))).noneMatch(warning -> warning.contains("held before"));
    }

    @Test
    void aVariantWhoseProcessIsKilledFromOutsideIsNotBlamed() throws Exception {
        String killedTwice = """
                int kill(int, int), mkdir(const char*, unsigned);
                if (FAST && (!mkdir("%1$s/first", 0700) || !mkdir("%1$s/second", 0700))) kill(getpid(), 9);
                for (int i = 0; i < n; i++) out[i] = in[i];""".formatted(user.file(""));

        assertThat(tune(killedTwice, "sizes: {n: 8}", "parameters: {FAST: [0, 1]}")
                        .at("/counts/passed")
                        .asInt())
                .isEqualTo(2);
        assertThat(user.file("second")).exists();
    }

    @Test
    void atEveryScaleAReorderedSumPassesAndALostTermFails() throws Exception {
        user.write("k.c", """
                void k(float* out, const float* a, float scale) {
                    for (int row = 0; row < 256; row++) {
                        float parts[2] = {0};
                        for (int k = WAY == 2; k < 4096; k++) parts[WAY == 1 && k % 2] += scale * a[row * 4096 + k];
                        /* Half of the answer is a mask's value, which must not set the scale. */
                        out[2 * row] = parts[0] + parts[1];
                        out[2 * row + 1] = -1e30f;
                    }
                }
                """);
        user.write("k.yaml", """
                name: k
                kernel: {source: k.c, function: k}
                sizes: {scale: [1.5e-9, 1.5, 1000000.5]}
                parameters: {WAY: [0, 1, 2]}
                arguments:
                  - {name: out, type: float32, length: 512, output: true}
                  - {name: a, type: float32, length: 256 * 4096, min: -1, max: 1}
                  - {name: factor, type: float32, value: scale}
                """);
        user.ask("tune", "k.yaml");

        assertThat(User.list(typed("results", "k").json())).hasSize(9).allSatisfy(row -> {
            assertThat(row.get("status").asText())
                    .isEqualTo(row.at("/config/WAY").asInt() == 2 ? "wrong_result" : "passed");
            assertThat(row.get("message").asText()).doesNotContain("rounding");
        });
    }

    @Test
    void aSparseAnswerSetsTheScaleToo() throws Exception {
        JsonNode target = tune("""
                for (int i = 0; i < n; i++) out[i] = 0;
                for (int i = 0; i < 16 && FAST < 2; i++) out[64 * i + 1] = 1e-8f * in[i] + FAST * 1e-14f;""", "sizes: {n: 262144}", "parameters: {FAST: [0, 1, 2]}");

        assertThat(typed("results", "k").json().findValuesAsText("status"))
                .containsExactly("passed", "passed", "wrong_result");
        assertThat(target.at("/best/config/FAST").asInt()).isEqualTo(1);
    }

    @Test
    void zerosDoNotPassForTheSmallQuarterOfAnAnswer() throws Exception {
        JsonNode target = tune(
                "for (int i = 0; i < n; i++) out[i] = in[i] * (i % 4 ? 1000 : FAST ? 0 : 0.01f);",
                "sizes: {n: 1024}", "parameters: {FAST: [0, 1]}");

        assertThat(target.at("/counts/wrong_result").asInt()).isEqualTo(1);
    }

    @Test
    void aLongSumThatDropsItsTailIsFoundOutAtASmallSize() throws Exception {
        JsonNode target = tune("""
                double sum = 0;
                for (int i = 0; i < (FAST ? n / 2 * 2 : n); i++) sum += 2 + in[i];
                for (int i = 0; i < n; i++) out[i] = sum;""", "sizes: {n: 65536}", "parameters: {FAST: [0, 1]}");

        assertThat(texts(target.get("warnings"))).anyMatch(warning -> warning.contains("(FAST=1) is wrong at n=127"));
        assertThat(typed("best", "k", "--size", "n=15")
                        .json()
                        .at("/config/FAST")
                        .asInt())
                .isZero();
    }

    @Test
    void aWinnerThatIsWrongAtAnotherTunedSizeGetsACheckedStandIn() throws Exception {
        JsonNode target = tune("""
                for (int i = 0; i < n; i++) out[i] = in[FAST == 1 ? i % 512 : i];
                if (FAST > 1) usleep(200 * FAST);
                if (FAST == 2 && n < 512) (void)((const volatile float*)in)[n + 64];""", "sizes: {n: [256, 1024]}", "parameters: {FAST: [0, 1, 2, 3]}");

        assertThat(texts(target.get("warnings")))
                .filteredOn(warning -> warning.contains("(FAST=1) is wrong at n=1024"))
                .singleElement()
                .asString()
                .contains("is FAST=3");
        JsonNode near = typed("best", "k", "--size", "n=300").json();
        assertThat(near.at("/config/FAST").asInt()).isEqualTo(3);
        assertThat(texts(near.get("checked"))).contains("stray_reads", "other_sizes");
    }

    @Test
    void differencesThatLookLikeRoundingNameAnAtolThatPasses() throws Exception {
        String campaign = Files.readString(User.ROOT.resolve("configs/traps/dot.yaml"));
        Files.copy(User.ROOT.resolve("configs/traps/dot.c"), user.file("dot.c"));
        user.write("dot.yaml", campaign + "verify: {rtol: 0, atol: 1e-7}\n");

        JsonNode target = user.ask("tune", "dot.yaml").at("/targets/0");

        assertThat(target.at("/counts/wrong_result").asInt()).isEqualTo(3);
        assertThat(texts(target.get("warnings")))
                .anyMatch(warning -> warning.contains("may be rounding. If it is, raise atol"))
                .noneMatch(warning -> warning.contains("Fix the kernel"));
        Matcher advice = Pattern.compile("small enough to be rounding, and with atol: (\\S+) on out")
                .matcher(target.at("/failures/0/message").asText());
        assertThat(advice.find()).isTrue();
        user.write("dot.yaml", campaign + "verify: {rtol: 0, atol: " + advice.group(1) + "}\n");
        assertThat(user.ask("tune", "dot.yaml").at("/targets/0/counts/passed").asInt())
                .isGreaterThan(1);
    }
}
