package dev.warptune.worker.inputs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Fill;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContentsTest {
    @ParameterizedTest
    @CsvSource({
        "FLOAT16, 1, 0x3c00",
        "FLOAT16, -2, 0xc000",
        "FLOAT16, 65504, 0x7bff",
        "FLOAT16, 65520, 0x7c00",
        "FLOAT16, 0.3333333, 0x3555",
        "FLOAT16, 5.97e-8, 0x0001",
        "FLOAT16, 2049, 0x6800",
        "FLOAT16, 2051, 0x6802",
        "FLOAT16, 0, 0",
        "BFLOAT16, 1, 0x3f80",
        "BFLOAT16, 3.14159, 0x4049",
        "BFLOAT16, -0.3333333, 0xbeab",
        "FLOAT8_E4M3, 1, 0x38",
        "FLOAT8_E4M3, -448, 0xfe",
        "FLOAT8_E4M3, 1000, 0x7e",
        "FLOAT8_E4M3, 0.001953125, 0x01",
        "FLOAT8_E4M3, 17, 0x58",
        "FLOAT8_E4M3, 19, 0x5a",
        "FLOAT8_E5M2, 1, 0x3c",
        "FLOAT8_E5M2, 57344, 0x7b",
        "FLOAT8_E5M2, -1e6, 0xfb",
        "FLOAT8_E5M2, 1.5e-5, 0x01",
        "FLOAT32, 0.1, 0x3dcccccd"
    })
    void numbersRoundToTheNearestEvenValueOfTheirType(ElementType type, BigDecimal value, long bits) {
        assertThat(Elements.bits(type, value)).isEqualTo(bits);
    }

    @ParameterizedTest
    @CsvSource({
        "INT8, -3, 4",
        "UINT8, 250, 255",
        "INT64, -9223372036854775808, -9223372036854775803",
        "UINT64, 18446744073709551610, 18446744073709551615"
    })
    void randomIntegersTakeEveryValueOfTheirRangeAboutEqually(ElementType type, BigDecimal min, BigDecimal max)
            throws IOException {
        int choices = max.subtract(min).intValue() + 1;

        Map<BigDecimal, Long> counts =
                values(type, 1000 * choices, new Fill.Random(1, min, max, false, false), 0, 1 << 20).stream()
                        .collect(Collectors.groupingBy(value -> value, Collectors.counting()));

        assertThat(counts)
                .hasSize(choices)
                .containsKeys(min, max)
                .allSatisfy((value, count) -> assertThat(count).isBetween(850L, 1150L));
    }

    @ParameterizedTest
    @EnumSource(names = {"FLOAT16", "BFLOAT16", "FLOAT32", "FLOAT64"})
    void randomRealsFillTheirRangeAndCanBeSorted(ElementType type) throws IOException {
        List<BigDecimal> values = values(type, 5000, random(-2, 6, true, false), 0, 1 << 20);

        assertThat(values).isSorted();
        assertThat(values.get(0).doubleValue()).isBetween(-2.0, -1.9);
        assertThat(values.get(2500).doubleValue()).isCloseTo(2, within(0.25));
        assertThat(values.get(4999).doubleValue()).isBetween(5.9, 6.0);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 64, 1000, 1025})
    void uniqueValuesThatFillTheirRangeAreAPermutation(int length) throws IOException {
        List<BigDecimal> values = values(ElementType.INT32, length, random(5, length + 4, false, true), 0, 1 << 20);

        assertThat(values.stream().mapToInt(BigDecimal::intValue).sorted().toArray())
                .isEqualTo(IntStream.range(5, length + 5).toArray());
        assertThat(IntStream.range(0, length)
                        .filter(i -> values.get(i).intValue() == i + 5)
                        .count())
                .isLessThan(8);
    }

    @Test
    void normalValuesHaveTheNormalDistributionsSpreadAndTails() throws IOException {
        List<BigDecimal> values = values(ElementType.FLOAT64, 100_000, new Fill.Normal(1, 10, 2), 0, 1 << 20);

        assertThat(values.stream()
                        .mapToDouble(BigDecimal::doubleValue)
                        .average()
                        .orElseThrow())
                .isCloseTo(10, within(0.03));
        assertThat(values.stream()
                        .filter(value -> Math.abs(value.doubleValue() - 10) < 2)
                        .count())
                .isCloseTo(68_269, within(600L));
        assertThat(values.stream()
                        .filter(value -> Math.abs(value.doubleValue() - 10) > 6)
                        .count())
                .isCloseTo(270, within(60L));
    }

    @Test
    void valuesDependOnTheSaltAndNotOnHowTheArrayIsCutUp() throws IOException {
        Fill fill = random(0, 1_000_000, false, false);

        List<BigDecimal> whole = values(ElementType.INT32, 70_000, fill, 0, 1 << 20);

        assertThat(values(ElementType.INT32, 70_000, fill, 0, 1000)).isEqualTo(whole);
        assertThat(values(ElementType.INT32, 70_000, fill, 1, 1 << 20)).isNotEqualTo(whole);
    }

    @Test
    void anIndexWrapsAsItWouldInC() throws IOException {
        assertThat(values(ElementType.INT8, 130, new Fill.Index(), 0, 64).subList(126, 130))
                .map(BigDecimal::intValue)
                .containsExactly(126, 127, -128, -127);
    }

    private static Fill random(long min, long max, boolean sorted, boolean unique) {
        return new Fill.Random(7, BigDecimal.valueOf(min), BigDecimal.valueOf(max), sorted, unique);
    }

    private static List<BigDecimal> values(ElementType type, int length, Fill fill, long salt, int chunkBytes)
            throws IOException {
        int bytes = length * type.bytes();
        ByteBuffer all = ByteBuffer.allocate(bytes + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        try (Contents contents =
                Contents.of(new Argument.Array("a", type, length, fill, null), salt, hash -> Path.of(hash.hex()))) {
            for (int done = 0; done < bytes; done += chunkBytes) {
                contents.next(all.slice(done, Math.min(chunkBytes, bytes - done)));
            }
        }
        return IntStream.range(0, length)
                .mapToObj(i -> new BigDecimal(Elements.show(type, all.getLong(i * type.bytes()))))
                .toList();
    }
}
