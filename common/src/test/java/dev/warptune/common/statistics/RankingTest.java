package dev.warptune.common.statistics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RankingTest {
    private static final int BY_THE_RULE = 0;
    private static final int RUNS = 100;

    private final Random random = new Random(3);

    private static long tied(Ranking ranking, int contenders) {
        return IntStream.range(0, contenders).filter(ranking::tiedWithBest).count();
    }

    @ParameterizedTest
    @EnumSource
    void amongCopiesADifferenceIsClaimedInAtMostOneRunOf20(Noise noise) {
        for (int copies : List.of(2, 30, 100)) {
            for (int rounds : copies == 100 ? List.of(BY_THE_RULE) : List.of(6, 20, BY_THE_RULE)) {
                int claims = 0;
                for (int run = 0; run < RUNS; run++) {
                    Ranking ranking = Ranking.of(noise.run(Collections.nCopies(copies, 1.0), random, rounds)
                            .samples());
                    claims += tied(ranking, copies) < copies ? 1 : 0;
                }
                assertThat(claims).as("%d copies, %d rounds", copies, rounds).isLessThanOrEqualTo(RUNS / 20);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"SHORT_AND_NOISY", "LOUD"})
    void aGainOfTwoPercentWinsAloneInAtLeast19RunsOf20(Noise noise) {
        for (int contenders : List.of(2, 30)) {
            for (int rounds : List.of(60, BY_THE_RULE)) {
                int found = 0;
                for (int run = 0; run < RUNS; run++) {
                    List<Double> factors = new ArrayList<>(Collections.nCopies(contenders, 1.0));
                    int planted = random.nextInt(contenders);
                    factors.set(planted, 0.98);
                    Ranking ranking =
                            Ranking.of(noise.run(factors, random, rounds).samples());
                    found += ranking.best() == planted && tied(ranking, contenders) == 1 ? 1 : 0;
                }
                assertThat(found)
                        .as("%d contenders, %d rounds", contenders, rounds)
                        .isGreaterThanOrEqualTo(RUNS * 19 / 20);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void theWinnersIntervalCoversTheTruthAtLeast93TimesIn100(Noise noise) {
        List<Double> factors = List.of(1.0, 1.002, 1.005, 1.01, 1.02, 1.5);
        for (int rounds : List.of(6, 40, BY_THE_RULE)) {
            int covered = 0;
            for (int trial = 0; trial < 400; trial++) {
                Noise.Run run = noise.run(factors, random, rounds);
                Ranking ranking = Ranking.of(run.samples());
                Estimate estimate = ranking.estimate(ranking.best());
                double truth = run.trueUs() * factors.get(ranking.best());
                covered += estimate.low() <= truth && truth <= estimate.high() ? 1 : 0;
            }
            assertThat(covered).as("of 400 with %d rounds", rounds).isGreaterThanOrEqualTo(372);
        }
    }

    @Test
    void pairingByRoundSeesThroughDriftFarLargerThanTheGap() {
        List<Double> drifting = List.of(100.0, 110.0, 120.0, 130.0, 140.0, 150.0);
        Ranking ranking =
                Ranking.of(List.of(drifting.stream().map(time -> time * 1.01).toList(), drifting));
        assertThat(ranking.best()).isEqualTo(1);
        assertThat(ranking.tiedWithBest(0)).isFalse();
    }

    @Test
    void aCertainGapWithinHalfAPercentIsATie() {
        Ranking ranking = Ranking.of(List.of(
                Collections.nCopies(50, 100.4), Collections.nCopies(50, 100.0), Collections.nCopies(50, 100.6)));
        assertThat(ranking.best()).isEqualTo(1);
        assertThat(ranking.tiedWithBest(0)).isTrue();
        assertThat(ranking.tiedWithBest(2)).isFalse();
    }

    @Test
    void oneRoundShowsOnlyAnObviousGap() {
        Ranking ranking = Ranking.of(List.of(List.of(10.0), List.of(11.0), List.of(20.0)));
        assertThat(ranking.estimate(1)).isEqualTo(new Estimate(11, 11, 11));
        assertThat(ranking.tiedWithBest(1)).isTrue();
        assertThat(ranking.tiedWithBest(2)).isFalse();
    }

    @Test
    void aLoneContenderIsTheBest() {
        Ranking ranking = Ranking.of(List.of(List.of(9.0, 10.0, 11.0)));
        assertThat(ranking.best()).isZero();
        assertThat(ranking.tiedWithBest(0)).isTrue();
        assertThat(ranking.estimate(0).value()).isEqualTo(10);
    }

    @Test
    void refusesSamplesThatFormNoRounds() {
        assertThatIllegalArgumentException().isThrownBy(() -> Ranking.of(List.of()));
        assertThatIllegalArgumentException().isThrownBy(() -> Ranking.of(List.of(List.of(1.0), List.of(1.0, 2.0))));
    }
}
