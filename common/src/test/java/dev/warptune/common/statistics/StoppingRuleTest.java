package dev.warptune.common.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class StoppingRuleTest {
    private final Random random = new Random(4);

    private double usualSamples(Noise noise, double factor, @Nullable Double bestUs) {
        return IntStream.range(0, 200)
                .map(run -> noise.run(
                                List.of(factor),
                                random,
                                (samples, spent) -> StoppingRule.screeningDone(samples.get(0), spent, bestUs))
                        .samples()
                        .get(0)
                        .size())
                .average()
                .orElseThrow();
    }

    private int rounds(Noise noise, int contenders) {
        return noise.run(Collections.nCopies(contenders, 1.0), random, StoppingRule::finalRoundDone)
                .samples()
                .get(0)
                .size();
    }

    @Test
    void aQuietContenderGetsFiveToSevenSamplesAndANoisyOneMore() {
        assertThat(usualSamples(Noise.QUIET, 1, 40.0)).isBetween(5.0, 7.0);
        assertThat(usualSamples(Noise.OUTLIERS, 1, 40.0)).isBetween(5.0, 7.0);
        assertThat(usualSamples(Noise.SHORT_AND_NOISY, 1, 2.0)).isBetween(12.0, 25.0);
    }

    @Test
    void aClearlySlowerVariantGetsTwoSamplesUnlessThereIsNoBestToRace() {
        assertThat(usualSamples(Noise.QUIET, 1.2, 40.0)).isEqualTo(2);
        assertThat(usualSamples(Noise.QUIET, 1.2, null)).isBetween(5.0, 7.0);
    }

    @Test
    void oneOutlierDoesNotEliminateAGoodVariant() {
        assertThat(StoppingRule.screeningDone(List.of(30_000.0), Duration.ofMillis(30), 40.0))
                .isFalse();
        assertThat(StoppingRule.screeningDone(List.of(30_000.0, 40.0), Duration.ofMillis(30), 40.0))
                .isFalse();
    }

    @Test
    void aKernelOfTwoSecondsGetsOneSampleIfSlowAndThreeIfAContender() {
        assertThat(StoppingRule.screeningDone(List.of(2e6), Duration.ofSeconds(2), 1e6))
                .isTrue();
        assertThat(StoppingRule.screeningDone(List.of(2e6, 2e6), Duration.ofSeconds(4), 2e6))
                .isFalse();
        assertThat(StoppingRule.screeningDone(List.of(2e6, 2.2e6, 1.9e6), Duration.ofSeconds(6), 2e6))
                .isTrue();
    }

    @Test
    void aQuietFinalRoundEndsEarlyAndANoisyOneAtTheCap() {
        assertThat(rounds(Noise.QUIET, 30)).isBetween(12, 24);
        // 30 samples of 112 us a round reach 0.3 s in the 90th round.
        assertThat(rounds(Noise.SHORT_AND_NOISY, 30)).isEqualTo(90);
    }

    @Test
    void aFinalRoundHasSixRoundsHoweverLongTheyTake() {
        assertThat(StoppingRule.finalRoundDone(List.of(Collections.nCopies(5, 2e6)), Duration.ofHours(1)))
                .isFalse();
        assertThat(StoppingRule.finalRoundDone(List.of(Collections.nCopies(6, 2e6)), Duration.ofHours(1)))
                .isTrue();
    }

    @Test
    void aFinalRoundThatEveryContenderFailedIsOver() {
        assertThat(StoppingRule.finalRoundDone(List.of(), Duration.ZERO)).isTrue();
    }
}
