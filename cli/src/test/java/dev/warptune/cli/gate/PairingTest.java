package dev.warptune.cli.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.config.Config;
import dev.warptune.common.outcome.Outcome;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PairingTest {
    private final Random random = new Random(1);

    /** With 1% of jitter, on a device that slows down by a tenth as the rounds go. */
    private Outcome.Passed timed(double us) {
        List<Double> samples = Stream.iterate(0, round -> round + 1)
                .limit(100)
                .map(round -> us * (1 + round / 1e3) * (1 + 0.01 * random.nextGaussian()))
                .toList();
        return Outcome.Passed.timed(samples);
    }

    @ParameterizedTest
    @CsvSource({
        "1.05, 1.05, 1.05, true",
        "2.2, 2.2, 2.2, true",
        "1.01, 1.01, 1.01, false",
        "1.14, 1.00, 1.00, false",
        "1.14, 1.14, 1.01, false"
    })
    void aVariantIsSlowerOnlyIfEveryProcessFindsItBeyondTheTolerance(
            double first, double second, double third, boolean slower) {
        Pairing pairing = new Pairing(Config.EMPTY, 2);
        for (double ratio : List.of(first, second, third)) {
            pairing.add(timed(30), timed(30 * ratio));
        }

        assertThat(pairing.slower()).isEqualTo(slower);
        assertThat(pairing.cleared()).isEqualTo(!slower);
    }

    @ParameterizedTest
    @CsvSource({"0.125, true", "0.95, true", "0.99, false", "1.05, false"})
    void aVariantIsFasterOnlyBeyondTheTolerance(double ratio, boolean faster) {
        Pairing pairing = new Pairing(Config.EMPTY, 2);
        pairing.add(timed(30), timed(30 * ratio));
        assertThat(pairing.faster()).isEqualTo(faster);
    }
}
