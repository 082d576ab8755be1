package dev.warptune.common.campaign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.content.Hash;
import dev.warptune.common.npy.NpyFiles;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Fill;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArraysTest {
    private static final String INPUT = "{name: in, type: uint32, length: n}";
    private static final byte[] SIX_FLOATS = NpyFiles.of("<f4", false, "(2, 3)", new byte[24]);

    @TempDir
    Path folder;

    private Sample withInput(String keys) {
        return Sample.in(folder).with(INPUT, "{name: in, " + keys + "}").with("{rtol: 0, atol: 0}", "");
    }

    private static Argument.Array array(Sample sample, int position) {
        return (Argument.Array) sample.workload().arguments().get(position);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: int8 | -128 | 127
            type: uint64 | 0 | 18446744073709551615
            type: float16 | 0 | 1
            type: int32, max: n - 1 | 0 | 4095
            type: float32, min: -0.25 | -0.25 | 1
            """)
    void randomBoundsDefaultByType(String keys, BigDecimal min, BigDecimal max) {
        Fill.Random fill =
                (Fill.Random) array(withInput("length: 4, " + keys), 1).fill();

        assertThat(List.of(fill.min(), fill.max())).containsExactly(min, max);
    }

    @Test
    void arraysThatAreDescribedAlikeGetDifferentContents() {
        Sample sample = Sample.in(folder).with("fill: zeros, ", "");

        assertThat(array(sample, 0).fill()).isNotEqualTo(array(sample, 1).fill());
    }

    @Test
    void tolerancesComeFromTheArgumentThenVerifyThenTheTypeAndIntegersBesideFloatsStayExact() {
        Sample plain = withInput("type: float16, length: 4, output: true");
        Sample loose = plain.with("verify: ", "verify: {rtol: 0.5, atol: 2}");

        assertThat(array(plain, 1).output()).isEqualTo(new Argument.Output(1e-2, 1e-3, true, null));
        assertThat(array(loose.with("length: 4,", "length: 4, atol: 3,"), 1).output())
                .isEqualTo(new Argument.Output(0.5, 3, null));
        assertThat(array(loose, 0).output()).isEqualTo(new Argument.Output(0, 0, null));
    }

    @Test
    void aConstantWithAValueIsOneElement() {
        Sample sample = Sample.in(folder).with("type: int8, length: 64, min: 0, max: 63", "type: int32, value: n");
        BigDecimal n = new BigDecimal(4096);

        assertThat(sample.workload().constants())
                .containsExactly(new Argument.Array(
                        "table", ElementType.INT32, 1, new Fill.Random(0, n, n, false, false), null));
    }

    @Test
    void aFileGivesAnArrayItsContentsLengthOrAnswer() {
        Sample sample = withInput("type: float32, file: my data/x.npy, expected: my data/x.npy")
                .with(", output: true", "")
                .beside("my data/x.npy", SIX_FLOATS);
        Hash hash = Hash.of(SIX_FLOATS);

        assertThat(array(sample, 1))
                .isEqualTo(new Argument.Array(
                        "in",
                        ElementType.FLOAT32,
                        6,
                        new Fill.File(hash),
                        new Argument.Output(1e-4, 1e-6, true, hash)));
        assertThat(sample.workload().reference()).isNull();
        assertThat(sample.read().submission().files()).containsEntry("my data/x.npy", hash);
    }

    @Test
    void aFileThatDoesNotFitItsArrayIsRefused() {
        Sample.in(folder)
                .beside("x.npy", SIX_FLOATS)
                .beside("cut.npy", Arrays.copyOf(SIX_FLOATS, SIX_FLOATS.length - 1));

        assertThat(withInput("type: float64, file: x.npy").refusal())
                .isEqualTo("c.yaml:22: arguments.in.file: 'x.npy' holds float32, but the array's type is float64");
        assertThat(withInput("type: float32, length: n, expected: x.npy").refusal())
                .endsWith("holds 6 elements, but the array's length is 4096");
        assertThat(withInput("type: float32, file: cut.npy").refusal()).contains("truncated");
        assertThat(withInput("type: float32, file: lookup.cu").refusal()).contains("not a .npy file");
    }

    @Test
    void anEditAfterReadingNeverChangesWhatAHashStandsFor() throws IOException {
        Sample sample = withInput("type: float32, file: x.npy")
                .beside("x.npy", SIX_FLOATS)
                .beside("lookup.cu", "old");
        LocalCampaign local = sample.local();
        sample.beside("lookup.cu", "new");
        Files.setLastModifiedTime(folder.resolve("x.npy"), FileTime.fromMillis(0));

        assertThat(local.blobs().open(Hash.of("old".getBytes(StandardCharsets.UTF_8))))
                .hasContent("old");
        assertThatThrownBy(() -> local.blobs().open(Hash.of(SIX_FLOATS))).hasMessageContaining("changed after");
    }
}
