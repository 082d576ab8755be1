package dev.warptune.common.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionTest {
    private static final List<String> NAMES = List.of("n", "x", "half", "word");

    static Datum evaluate(String text) throws ExpressionException {
        Bindings bindings = new Bindings(NAMES.size());
        bindings.set(0, new Datum.Int(4096));
        bindings.set(1, new Datum.Int(-7));
        bindings.set(2, new Datum.Real(0.5));
        bindings.set(3, new Datum.Text("shared"));
        return Expression.compile(text, NAMES).evaluate(bindings);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            x // 2 => -4
            x % 3 => 2
            7 % -3 => -2
            1 // 0.1 => 9.0
            -2 ** 2 => -4
            2 ** 3 ** 2 => 512
            2 ** -1 => 0.5
            (-1) ** 10 ** 30 => 1
            2 ** 64 - 1 => 18446744073709551615
            2 ** 53 + 1 == 2.0 ** 53 => False
            1 < 2 < 2 => False
            0 or word => 'shared'
            0 and 1 / 0 => 0
            any(1 // d for d in (1, 0)) => True
            [n for n in [n + 1]][0] + n => 8193
            n in {1, 4096} => True
            ceil_div(x, 2) => -3
            ceil_div(1e6, 300) => 3334
            log2(2 ** 29) => 29.0
            sqrt(n) + pow(2, 3) + float(1) => 73.0
            round(2.5) => 2
            true + 1 => 2
            """)
    void expressionsHaveTheirPythonValues(String text, String value) throws ExpressionException {
        assertThat(evaluate(text)).hasToString(value);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            9 ** 9 ** 9 => limit of 512 bits
            1 << 10 ** 12 => limit of 512 bits
            range(10 ** 12) => limit of 1000000
            [0] * 10 ** 12 => steps
            'a' * 10 ** 9 => steps
            [0 for a in range(10 ** 6) for b in range(10 ** 6) if 0] => steps
            [[[0] * 999] * 999] * 999 == [[[0] * 999] * 999] * 999 => steps
            (-8) ** half => fractional power
            n % (x + 7) => division by zero
            word < 1 => cannot compare str with int
            __import__('os') => unknown function '__import__'
            word.upper() => no attributes
            lambda: 1 => unexpected ':'
            celi_div(n, 2) => did you mean 'ceil_div'?
            hlaf => did you mean 'half'?
            ceil_div(n) => takes 2
            n > 1 && n < 9 => write 'and'
            n = 1 => write '=='
            n ? 1 : 2 => a if condition else b
            n ≤ 1 => U+2264
            010 => starts with a zero
            4k => '4k' is not a number
            (n + 1 => expected ')' at the end
            n 1 => expected an operator but found '1'
            """)
    void whatHasNoValueOrCostsTooMuchIsRefusedWithItsCause(String text, String cause) {
        assertThatThrownBy(() -> evaluate(text))
                .isInstanceOf(ExpressionException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"(", "[", "-", "not ", "1+", "2**", "abs(", "1 if 1 else ", "[1 for a in ", "word[0]+", "9"})
    void nothingRepeatedOverflowsTheStack(String unit) {
        String text = unit.repeat(Expression.MAX_CHARS / unit.length() - 1) + "1";

        assertThatThrownBy(() -> evaluate(text))
                .isInstanceOf(ExpressionException.class)
                .hasMessageContaining("limit");
    }

    @Test
    void mangledTextHasAValueOrAMessageAndNeverCrashes() {
        Random random = new Random(2);
        Generator generator = new Generator(2);
        int refused = 0;
        for (int i = 0; i < 20_000; i++) {
            StringBuilder text = new StringBuilder(generator.any(3));
            String other = generator.any(2);
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(4), other.substring(random.nextInt(other.length() + 1)));
            try {
                assertThat(evaluate(text.toString())).isNotNull();
            } catch (ExpressionException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1_000, 19_000);
    }
}
