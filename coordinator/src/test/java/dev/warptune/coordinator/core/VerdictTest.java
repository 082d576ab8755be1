package dev.warptune.coordinator.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.warptune.common.content.Hash;
import dev.warptune.common.message.Job;
import dev.warptune.common.outcome.Conditions;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.coordinator.history.State;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.history.Verdict;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerdictTest {
    private final World world = new World(1);

    @TempDir
    Path folder;

    private String run(int variants, FakeWorker.Behaviour behaviour, String... more) {
        world.hire(Campaigns.ALPHA, behaviour);
        String id = world.submit(Plan.of(Campaigns.of(folder, "kernel", variants, more)));
        world.runToEnd(id);
        return id;
    }

    private static boolean inFinal(Job job) {
        return job.purpose() == Job.Purpose.FINAL;
    }

    @Test
    void aLuckyVariantLosesTheFinalRoundWhoseTimesAreTheOnesReported() {
        double[] screening = {200, 95, 100, 300};
        double[] truly = {200, 104, 101, 300};
        String id = run(4, (job, index) -> Campaigns.passed((inFinal(job) ? truly : screening)[(int) index]));
        Verdict verdict = world.verdict(id);
        assertThat(verdict.best().config()).isEqualTo(Campaigns.config(2));
        assertThat(verdict.best().timeUs()).isCloseTo(101, within(1e-9));
        assertThat(verdict.ties()).isEmpty();
        assertThat(verdict.fasterThanBaseline()).isTrue();
        assertThat(world.resultsOf(id, 0).values().stream()
                        .mapToLong(result -> Math.round(Objects.requireNonNull(result.timeUs()))))
                .containsExactly(200L, 104L, 101L, 300L);
    }

    @Test
    void aVariantThatSeemedFarBehindALuckyLeaderGetsASecondChance() {
        double[] screening = {400, 60, 100, 300};
        double[] truly = {400, 110, 100, 300};
        String id = run(4, (job, index) -> Campaigns.passed((inFinal(job) ? truly : screening)[(int) index]));
        assertThat(world.verdict(id).best().config()).isEqualTo(Campaigns.config(2));
    }

    @Test
    void aWinnerWhoseScreeningWasDisturbedStillWinsALaterLargerRun() {
        double[] truly = {400, 200, 215};
        FakeWorker.Behaviour disturbed =
                (job, index) -> Campaigns.passed(index == 1 && !inFinal(job) ? 320 : truly[(int) index]);
        run(2, disturbed);
        assertThat(world.verdict(run(3, disturbed)).best().config()).isEqualTo(Campaigns.config(1));
    }

    @Test
    void aVariantScreenedUnderThrottlingStillReachesTheFinalRoundAndIsNotReused() {
        Outcome throttled =
                new Outcome.Passed(List.of(150.0), List.of(), null, null, new Conditions(900, 2600, 88, 700, true));
        FakeWorker.Behaviour hot =
                (job, index) -> index == 0 ? Campaigns.passed(100) : inFinal(job) ? Campaigns.passed(140) : throttled;
        assertThat(world.verdict(run(2, hot)).finalists()).isEqualTo(2);
        assertThat(world.target(run(2, hot)).progress().reused()).isEqualTo(1);
    }

    @Test
    void aLeaderThatFailsOnFreshInputsIsWrongForGoodAndTheNextBestWins() {
        FakeWorker.Behaviour racy = (job, index) -> index == 3 && inFinal(job)
                ? Campaigns.failed(Status.WRONG_RESULT)
                : Campaigns.passed(400 - 100.0 * (double) index);
        String id = run(4, racy);
        assertThat(world.verdict(id).best().config()).isEqualTo(Campaigns.config(2));
        assertThat(world.target(id).progress().counts())
                .contains(entry(Status.PASSED, 3L), entry(Status.WRONG_RESULT, 1L));
        world.published.clear();
        String again = run(4, racy);
        assertThat(world.verdict(again).best().config()).isEqualTo(Campaigns.config(2));
        assertThat(world.published).isEmpty();
    }

    @Test
    void aSlightlyFasterCardDoesNotDecideTheWinner() {
        // The truly best variant is screened on the slow card, where 200 others on the fast card seem to beat it.
        AtomicLong best = new AtomicLong(-1);
        world.hire(Campaigns.ALPHA, (job, index) -> Campaigns.passed(index == best.get() ? 98 : 100));
        String id = run(400, (job, index) -> {
            best.compareAndSet(-1, index);
            return Campaigns.passed(1.04 * (index == best.get() ? 98 : 100));
        });
        assertThat(world.verdict(id).best().config()).isEqualTo(Campaigns.config(best.get()));
    }

    @Test
    void variantsThatAreOneProgramRunOnceInTheFinalRoundAndTieWithTheBaseline() {
        Outcome same = new Outcome.Passed(Collections.nCopies(6, 50.0), List.of(), Hash.ofValues("code"), null, null);
        String id = run(8, (job, index) -> same);
        assertThat(world.published)
                .filteredOn(job -> job.purpose() == Job.Purpose.FINAL)
                .singleElement()
                .satisfies(job -> assertThat(job.entries()).hasSize(1));
        assertThat(world.verdict(id).ties()).hasSize(7);
        assertThat(world.verdict(id).fasterThanBaseline()).isFalse();
    }

    @Test
    void aMetricCanBeTheObjectiveAndThenNothingIsRaced() {
        // P + 1 items in 100 + 10 P us: the slowest variant has the highest rate.
        String id = run(
                5,
                (job, index) -> Campaigns.passed(100 + 10.0 * (double) index),
                "metrics: {rate: (P + 1) / time}",
                "objective: {maximize: rate}");
        assertThat(world.verdict(id).best().config()).isEqualTo(Campaigns.config(4));
        assertThat(world.verdict(id).best().metrics().get("rate")).isCloseTo(5 / 140e-6, withinPercentage(1e-6));
        assertThat(world.published).noneMatch(Job::race);
    }

    @Test
    void energyCanBeTheObjective() {
        String id = run(
                3,
                (job, index) -> new Outcome.Passed(
                        Collections.nCopies(6, 100.0 + (double) index),
                        Collections.nCopies(6, 900.0 - 100.0 * (double) index),
                        null,
                        null,
                        null),
                "objective: energy");
        assertThat(world.verdict(id).best().config()).isEqualTo(Campaigns.config(2));
        assertThat(world.verdict(id).best().energyUj()).isCloseTo(700, within(1e-9));
    }

    @Test
    void aBaselineThatDoesNotCompileStopsTheCampaignWithItsLogAndLine() {
        String id =
                run(5000, (job, index) -> index == 0 ? Campaigns.failed(Status.COMPILE_ERROR) : Campaigns.passed(1));
        assertThat(world.campaign(id).state()).isEqualTo(State.FAILED);
        TargetRecord.Stop stop = Objects.requireNonNull(world.target(id).stop());
        assertThat(stop.message()).contains("kernel.yaml:2", "P=0", "as planned");
        assertThat(stop.badInput()).isTrue();
        assertThat(world.target(id).verdict()).isNull();
    }

    @Test
    void aWrongFirstVariantStopsNothingWhenThereIsAReferenceAndNoBaselineWasNamed() {
        FakeWorker.Behaviour firstWrong =
                (job, index) -> index == 0 ? Campaigns.failed(Status.WRONG_RESULT) : Campaigns.passed(1);
        String reference = "verify: {reference: {source: kernel.c, function: plain}}";
        String id = run(3, firstWrong, reference);
        assertThat(world.campaign(id).state()).isEqualTo(State.FINISHED);
        assertThat(world.verdict(id).baseline()).isNull();
        assertThat(world.campaign(run(3, firstWrong, reference, "baseline: {P: 0}"))
                        .state())
                .isEqualTo(State.FAILED);
    }
}
