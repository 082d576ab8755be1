package dev.warptune.common.campaign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OtherSizesTest {
    @TempDir
    Path folder;

    private Instance instance(String... lines) throws IOException {
        Files.writeString(folder.resolve("k.c"), "void k(int* out) {}\n");
        String text =
                "name: k\nkernel: {source: k.c, function: k}\narguments: [{name: out, type: int32, length: n, output: true}]\n";
        return LocalCampaign.read(
                        Files.writeString(folder.resolve("k.yaml"), text + String.join("\n", lines)), List.of())
                .campaign()
                .instances()
                .get(0);
    }

    private static Config size(long n) {
        return new Config(Map.of("n", new Value.Int(n)));
    }

    @Test
    void awkwardValuesGoFromOddToHalf() {
        assertThat(OtherSizes.awkwardValues(64)).containsExactly(63L, 62L, 60L, 56L, 48L, 32L);
        assertThat(OtherSizes.awkwardValues(4100)).startsWith(4099L, 4098L, 4092L, 4088L);
        assertThat(OtherSizes.awkwardValues(1001)).startsWith(999L, 998L, 996L, 1000L);
        assertThat(OtherSizes.awkwardValues(2)).containsExactly(1L);
        assertThat(OtherSizes.awkwardValues(1)).containsExactly(3L);
        assertThat(OtherSizes.awkwardValues(0)).isEmpty();
    }

    @Test
    void aSizeThatFollowsFromOthersGoesOnFollowingAndTheRestKeepTheirValues() throws IOException {
        OtherSizes others = instance(
                        "sizes: {m: 8, n: 2 * m, k: 4, share: 0.5}",
                        "parameters: {P: [1]}",
                        "verify: {also_at: [{m: 3}, {n: 5}, {k: 4}]}")
                .otherSizes();

        assertThat(others.required())
                .map(other -> other.size().toString())
                .containsExactly("m=3,n=6,k=4,share=0.5", "m=8,n=5,k=4,share=0.5");
        assertThat(others.awkward()).map(OtherSizes.Awkward::name).containsExactly("m", "k");
        assertThat(others.awkward().get(0).sizes()).first().hasToString("m=7,n=14,k=4,share=0.5");
    }

    @Test
    void aConfigFitsWhereItsValuesAreListedAndTheConstraintsHold() throws IOException {
        Instance own = instance(
                "sizes: {n: 64}",
                "parameters: {VEC: [4, 2], SPLIT: [1, n // 8]}",
                "constraints: [n % VEC == 0, VEC < 8]");
        Config whole = own.space().config(0);
        Config split = own.space().config(1);

        assertThat(own.otherSizes().fitting(size(68)).orElseThrow()).accepts(whole, split);
        assertThat(own.otherSizes().fitting(size(60)).orElseThrow())
                .accepts(whole)
                .rejects(split);
        assertThat(own.otherSizes().fitting(size(65)).orElseThrow()).rejects(whole, split);
        assertThat(own.otherSizes().conditions(whole)).containsExactly("n % VEC == 0");
        assertThat(own.otherSizes().conditions(split)).containsExactly("SPLIT == (n // 8)", "n % VEC == 0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            also_at: [{m: 3}]        | the campaign has no size 'm'
            also_at: [1001]          | name the sizes to change
            also_at: [{n: [2, 4]}]   | give one value
            also_at: [{n: 7}]        | the campaign does not hold at n=7
            also_at: [{n: 0}]        | a length is a whole number
            sanitize: always         | expected auto, true or false
            sanitize: true           | only CUDA kernels
            """)
    void aMistakeNamesItsLine(String key, String cause) {
        assertThatThrownBy(() -> instance(
                        "sizes: {n: 64}",
                        "parameters: {VEC: [2]}",
                        "constraints: [n % VEC == 0]",
                        "verify: {" + key + "}"))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("k.yaml:7")
                .hasMessageContaining(cause);
    }
}
