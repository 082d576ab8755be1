package dev.warptune.worker.compile;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BundleSizeTest {
    private static final Duration DEADLINE = Duration.ofSeconds(120);

    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            a small kernel,                   30,    20,    16
            a long kernel,                    30,    330,   5
            a small kernel with large headers, 2000,  100,   16
            a very long kernel,               30,    5000,  4
            one that is near its deadline,    30,    20000, 2
            """)
    void settlesWhereTheFixedCostIsASmallPart(String what, long fixedMs, long eachMs, int settled) {
        BundleSize size = new BundleSize();
        size.compiled(1, Duration.ofMillis(fixedMs + eachMs), DEADLINE);

        for (int i = 0; i < 10; i++) {
            size.compiled(size.variants(), Duration.ofMillis(fixedMs + eachMs * size.variants()), DEADLINE);
        }

        assertThat(size.variants()).isEqualTo(settled);
    }

    @Test
    void oneSlowVariantDoesNotLengthenBundles() {
        BundleSize size = new BundleSize();
        size.compiled(1, Duration.ofMillis(300), DEADLINE);
        size.compiled(1, Duration.ofSeconds(19), DEADLINE);

        size.compiled(4, Duration.ofSeconds(8), DEADLINE);

        assertThat(size.variants()).isEqualTo(2);
    }

    @Test
    void failuresStopBundlingUntilManyVariantsHaveCompiledAlone() {
        BundleSize size = new BundleSize();
        size.failed();
        size.failed();

        for (int i = 0; i < 32; i++) {
            assertThat(size.variants()).isEqualTo(1);
            size.compiled(1, Duration.ofMillis(50), DEADLINE);
        }

        assertThat(size.variants()).isEqualTo(2);
    }
}
