package dev.warptune.common.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.config.Value;
import dev.warptune.common.workload.Workload;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people type and save them mean what the clean file means. */
class AsTypedTest {
    @TempDir
    Path folder;

    private Sample sample() {
        return Sample.in(folder);
    }

    private void assertSameAsClean(Sample typed) {
        Instance clean = sample().instance();
        Instance read = typed.instance();
        assertThat(read.workload()).isEqualTo(clean.workload());
        assertThat(read.size()).isEqualTo(clean.size());
        assertThat(read.space().parameters()).isEqualTo(clean.space().parameters());
        assertThat(read.space().count()).isEqualTo(clean.space().count());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            n: 4096 | n: 4_096
            n: 4096 | n: 4.096e3
            n: 4096 | n: "4096"
            n: 4096 | n: 0x1000
            n: 4096 | n: 1 << 12 # elements
            VEC: [1, 2, 4] | VEC: 1, 2, 4
            VEC: [1, 2, 4] | VEC: [1e0, "2", 2 * 2,]
            VEC: [1, 2, 4] | VEC: [2**i for i in range(0, 3)]
            VEC: [1, 2, 4] | VEC: "[2**i for i in range(3)]"
            VEC: [1, 2, 4] | VEC: [range(1, 3), n // 1024]
            [constant, shared, l1] | "['constant', 'shared', 'l1']"
            grid: ceil_div(n, BLOCK * VEC * UNROLL) | grid: [ceil_div(n, max(1, 2, BLOCK * VEC * UNROLL)), 1]
            block: BLOCK | block: (BLOCK, 1, 1)
            length: n, fill | length: max(n, 1, 1), fill
            output: true | output: Yes
            BLOCK: 256 | BLOCK: 256.0
            type: int8 | type: INT8
            [--use_fast_math] | --use_fast_math
            search: {strategy: auto} | search:
            {name: in, type: uint32, length: n} | {<<: {type: uint32, length: 1}, name: in, length: n}
            """)
    void anotherSpellingGivesTheSameCampaign(String clean, String typed) {
        assertSameAsClean(sample().with(clean, typed));
    }

    @Test
    void aByteOrderMarkWindowsLineEndsAndTabsChangeNothing() {
        assertSameAsClean(new Sample(folder, "\uFEFF" + Sample.LOOKUP.replace("\n", "\r\n")));
        assertSameAsClean(sample().with("\n  ", "\n\t").with(": ", ":\t"));
        assertSameAsClean(sample().with(": ", ":\u00a0"));
        assertThat(sample().with("  VEC", "\tVEC").refusal()).startsWith("c.yaml:10: this line is indented with a tab");
    }

    @Test
    void jsonIndentedWithTabsIsReadAsYamlIs() {
        assertSameAsClean(new Sample(folder, """
                {"$schema":"x","name":"lookup",
                \t"kernel":{"source":".\\/lookup.cu","function":"lookup\\u003cVEC>","options":["--use_fast_math"]},
                  "sizes":{"n":4096},"search":null,
                \t"parameters":{"BLOCK":"range(32, 1025, 32)","VEC":[1,2,4],"UNROLL":[1,2,4,8],"PLACEMENT":["constant","shared","l1"]},
                \t"constraints":["BLOCK * UNROLL <= 4096"],
                \t"launch":{"block":"BLOCK","grid":"ceil_div(n, BLOCK * VEC * UNROLL)"},
                \t"arguments":[{"name":"out","type":"uint32","length":"n","fill":"zeros","output":true},
                \t\t{"name":"in","type":"uint32","length":"n"},{"name":"count","type":"int32","value":"n"}],
                \t"constants":[{"name":"table","type":"int8","length":64,"min":0,"max":63}],
                \t"baseline":{"BLOCK":256}}
                """));
    }

    @ParameterizedTest
    @ValueSource(strings = {"tr-TR", "de-DE", "ar-EG"})
    void theLocaleChangesNothing(String tag) {
        Workload expected = sample().with("fill: zeros", "fill: INDEX")
                .with("rtol: 0", "rtol: 0.5")
                .workload();
        Locale usual = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag(tag));
        try {
            assertThat(sample().with("fill: zeros", "fill: INDEX")
                            .with("rtol: 0", "rtol: 0.5")
                            .workload())
                    .isEqualTo(expected);
        } finally {
            Locale.setDefault(usual);
        }
    }

    @Test
    void wordsStayWordsAndNumbersKeepTheirType() {
        assertThat(
                        values(
                                "[on, no, y, n, null, float, unsigned int, cub::BLOCK_LOAD_DIRECT, 0.5f, 2d, row-major, char*]"))
                .allMatch(Value.Word.class::isInstance)
                .hasToString(
                        "[on, no, y, n, null, float, unsigned int, cub::BLOCK_LOAD_DIRECT, 0.5f, 2d, row-major, char*]");
        assertThat(values("[true, False]")).containsExactly(new Value.Bool(true), new Value.Bool(false));
        assertThat(values("[1.0, 1e-3, 1e6, -2, n]"))
                .containsExactly(
                        new Value.Real(1),
                        new Value.Real(0.001),
                        new Value.Int(1_000_000),
                        new Value.Int(-2),
                        new Value.Int(4096));
        assertThat(values("half")).containsExactly(new Value.Word("half"));
    }

    private List<Value> values(String typed) {
        return sample().withoutBaseline()
                .with("[constant, shared, l1]", typed)
                .instance()
                .space()
                .parameters()
                .get(3)
                .values();
    }

    @Test
    void commasInsideATemplateOrAConstraintSurviveYamlsBrackets() {
        Instance instance = sample().with(
                        "\n  source: lookup.cu\n  function: lookup<VEC>\n  options: [--use_fast_math]",
                        " {function: a::k<VEC, UNROLL, 2>, source: lookup.cu}")
                .with("\n  - n % VEC == 0\n  - BLOCK * UNROLL <= 4096", " [VEC in (1, 2), UNROLL < 2, BLOCK > 0]")
                .instance();

        assertThat(instance.workload().kernel().function()).isEqualTo("a::k<VEC, UNROLL, 2>");
        assertThat(instance.space().count()).isEqualTo(32 * 2 * 3);
    }
}
