package dev.warptune.common.expression;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The C compiler and its preprocessor must agree with the expressions' own evaluation. */
class CConditionTest {
    private static final List<String> NAMES = List.of("B", "n", "m");
    private static final List<String> WRITTEN = List.of(
            "n % B == 0",
            "n / B >= 2.5",
            "ceil(n / B) * B - n < 3",
            "ceil_div(n, m) <= B",
            "(n - 50) // 7 % 3 == 1",
            "m != 0 and 96 % m == 0",
            "B in range(1, n + 1)",
            "n in range(m, 60, B)",
            "n not in [m, 2 * m, 7]",
            "B in [2**i for i in range(5) if 2**i <= n]",
            "all(n % d for d in (2, 3))",
            "any(m == d * B for d in range(4))",
            "min(n, m, 20) > abs(m - n)",
            "(n if B > 4 else m) & (n - 1) == 0",
            "8 < n <= m ** 2",
            "not n % B",
            "int(n * 0.3) == B");

    @TempDir
    Path folder;

    @Test
    void whatIsRestatedMeansTheSame() throws Exception {
        Random random = new Random(12);
        List<String> texts = new ArrayList<>(WRITTEN);
        while (texts.size() < 150) {
            texts.add(number(random, 3) + List.of(" < ", " == ", " >= ").get(random.nextInt(3)) + number(random, 2));
        }
        StringBuilder source = new StringBuilder();
        for (String text : texts) {
            Expression expression = Expression.compile(text, NAMES);
            for (int trial = 0; trial < 12; trial++) {
                long[] at = {1 + random.nextInt(8), 1 + random.nextInt(64), 1 + random.nextInt(24)};
                Bindings values = new Bindings(NAMES.size());
                IntStream.range(0, at.length).forEach(slot -> values.set(slot, new Datum.Int(at[slot])));
                String expected = expression.evaluate(values).truth() ? "" : "!";
                String restated = expected + "("
                        + CCondition.of(expression, Map.of(1, at[1] + "LL", 2, at[2] + "LL"), values)
                                .orElseThrow() + ")";
                String message = '"' + text + " at " + Arrays.toString(at) + '"';
                source.append(
                        "_Static_assert(%1$s, %2$s);\n#if !(%1$s)\n#error %2$s\n#endif\n".formatted(restated, message));
            }
        }

        Process cc = new ProcessBuilder(
                        "cc",
                        "-fsyntax-only",
                        "-w",
                        Files.writeString(folder.resolve("all.c"), source).toString())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(cc.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .isEmpty();
        assertThat(cc.waitFor()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqrt(n) < B", "2 ** n > B", "B / n < 0.5", "sum(range(n)) > 5", "[1, 2][n % 2] == B"})
    void whatNeedsMoreThanIntegersIsNotRestated(String text) throws ExpressionException {
        Bindings values = new Bindings(NAMES.size());
        values.set(0, new Datum.Int(4));

        assertThat(CCondition.of(Expression.compile(text, NAMES), Map.of(1, "n"), values))
                .isEmpty();
    }

    private static String number(Random random, int depth) {
        if (depth == 0) {
            return List.of("B", "n", "m", "3", "10").get(random.nextInt(5));
        }
        String left = number(random, depth - 1);
        return switch (random.nextInt(6)) {
            case 0 -> "(" + left + " // " + number(random, 0) + ")";
            case 1 -> "(" + left + " % " + number(random, 0) + ")";
            case 2 -> "(" + left + " / 4)";
            default ->
                "(" + left + List.of(" + ", " - ", " * ").get(random.nextInt(3)) + number(random, depth - 1) + ")";
        };
    }
}
