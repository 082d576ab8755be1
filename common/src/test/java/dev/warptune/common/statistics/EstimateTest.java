package dev.warptune.common.statistics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EstimateTest {
    @ParameterizedTest
    @EnumSource
    void intervalsCoverTheTruthAtLeast93TimesIn100(Noise noise) {
        Random random = new Random(1);
        for (int count : List.of(6, 12, 30, 200)) {
            int covered = 0;
            for (int trial = 0; trial < 1000; trial++) {
                Noise.Run run = noise.run(List.of(1.0), random, count);
                Estimate estimate = Estimate.of(run.samples().get(0));
                covered += estimate.low() <= run.trueUs() && run.trueUs() <= estimate.high() ? 1 : 0;
            }
            assertThat(covered).as("of 1000 with %d samples", count).isGreaterThanOrEqualTo(930);
        }
    }

    @Test
    void fiveCleanSamplesGetStudentsIntervalWidenedByHalfAndByATenthOfTheirDeviation() {
        // Mean 100, variance 2.5, and t = 2.776 for four degrees of freedom.
        Estimate estimate = Estimate.of(List.of(99.0, 102.0, 100.0, 98.0, 101.0));
        assertThat(estimate.value()).isEqualTo(100);
        assertThat(estimate.low()).isCloseTo(100 - 1.5 * 1.963 - 0.158, within(0.002));
        assertThat(estimate.high()).isCloseTo(100 + 1.5 * 1.963 + 0.158, within(0.002));
    }

    @Test
    void oneSampleIsAPoint() {
        assertThat(Estimate.of(List.of(7.5))).isEqualTo(new Estimate(7.5, 7.5, 7.5));
    }

    @Test
    void anOutlierDoesNotMoveTheValueEvenAmongTwoSamples() {
        assertThat(Estimate.location(List.of(900.0, 40.0))).isEqualTo(40);
        assertThat(Estimate.location(List.of(40.0, 900.0, 41.0, 39.0))).isEqualTo(40);
    }

    @Test
    void resolvesLessThanATickOfTheTimer() {
        List<Double> samples = new ArrayList<>(Collections.nCopies(30, 2.048));
        samples.addAll(Collections.nCopies(10, 2.080));
        assertThat(Estimate.location(samples)).isCloseTo(2.056, within(1e-9));
    }

    @Test
    void driftIsNotAveragedAway() {
        Estimate ramp = Estimate.of(
                IntStream.rangeClosed(0, 1000).mapToObj(i -> 99 + i / 500.0).toList());
        assertThat(ramp.low()).isLessThan(99.1);
        assertThat(ramp.high()).isGreaterThan(100.9);
    }

    @Test
    void wildSamplesOfAnyScaleGiveAPositiveIntervalAroundTheLocation() {
        Random random = new Random(2);
        for (int trial = 0; trial < 2000; trial++) {
            List<Double> samples =
                    random.doubles(1 + trial % 9, -20, 20).mapToObj(Math::exp).toList();
            Estimate estimate = Estimate.of(samples);
            assertThat(estimate.low()).isPositive();
            assertThat(estimate.high()).isFinite();
            assertThat(estimate.value())
                    .isEqualTo(Estimate.location(samples))
                    .isBetween(estimate.low(), estimate.high())
                    .isBetween(Collections.min(samples), Collections.max(samples));
        }
    }

    @Test
    void refusesWhatIsNoCost() {
        for (List<Double> bad : List.of(List.<Double>of(), List.of(1.0, 0.0), List.of(Double.NaN, 1.0))) {
            assertThatIllegalArgumentException().isThrownBy(() -> Estimate.of(bad));
        }
    }
}
