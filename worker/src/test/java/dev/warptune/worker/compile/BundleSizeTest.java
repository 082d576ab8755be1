package dev.warptune.worker.compile;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BundleSizeTest {
    private static final int LONG_QUEUE = 100;

    private final BundleSize size = new BundleSize();

    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            a small kernel,                      30,    20,   100, 16
            a long kernel,                       30,    330,  100, 5
            a very long kernel,                  30,    5000, 100, 2
            large headers,                       2000,  100,  100, 16
            headers that are near the deadline,  20000, 4000, 100, 2
            a small kernel and a short queue,    60,    20,   0,   1
            a very long kernel and a short queue, 30,   5000, 0,   1
            large headers and a short queue,     2000,  190,  0,   10
            """)
    void settlesWhereTheFixedCostIsASmallPart(String what, long fixedMs, long eachMs, int share, int settled) {
        compiled(1, fixedMs + eachMs);

        for (int i = 0; i < 10; i++) {
            compiled(size.variants(share), fixedMs + eachMs * size.variants(share));
        }

        assertThat(size.variants(share)).isEqualTo(settled);
    }

    @Test
    void aSlowBaselineIsNotTakenForLargeHeadersForLong() {
        compiled(1, 19_000);

        for (int i = 0; i < 3; i++) {
            compiled(size.variants(LONG_QUEUE), 1000L * size.variants(LONG_QUEUE));
        }

        assertThat(size.variants(LONG_QUEUE)).isEqualTo(2);
        assertThat(size.variants(0)).isEqualTo(1);
    }

    @Test
    void failuresStopBundlingUntilManyVariantsHaveCompiledAlone() {
        size.failed();
        size.failed();

        for (int i = 0; i < 32; i++) {
            assertThat(size.variants(LONG_QUEUE)).isEqualTo(1);
            compiled(1, 2000);
        }

        assertThat(size.variants(LONG_QUEUE)).isEqualTo(2);
    }

    private void compiled(int variants, long milliseconds) {
        size.compiled(variants, Duration.ofMillis(milliseconds), Duration.ofMinutes(2));
    }
}
