package dev.warptune.coordinator.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.message.Job;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.State;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Several campaigns on one fleet, and fleets too large for one queue. */
class SharedFleetTest {
    private static final FakeWorker.Behaviour ALL_PASS = (job, index) -> Campaigns.passed(100.0 + (double) index);

    private final World world = new World(1);

    @TempDir
    Path folder;

    private String submit(String name, int variants, int priority, String... more) {
        Campaign campaign = Campaigns.of(folder, name, variants, more);
        return world.submit(new Plan(campaign, Plan.of(campaign).request().withPriority(priority)));
    }

    private void hire(int workers, ToDoubleFunction<Job> speed) {
        IntStream.range(0, workers).forEach(each -> world.hire(Campaigns.ALPHA, ALL_PASS).speed = speed);
    }

    private int done(String id) {
        return world.resultsOf(id, 0).size();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 12})
    void campaignsGetEqualDeviceTimeHoweverLongTheirVariantsTake(int workers) {
        // Ten seconds a variant, against an eighth of a second.
        hire(workers, job -> job.id().campaign().equals("campaign0") ? 1.0 / 80 : 1);
        String slow = submit("slow", 20_000, 0);
        String quick = submit("quick", 50_000, 0, "search: {strategy: exhaustive}");

        world.run(Duration.ofMinutes(10));

        double even = 300.0 * workers;
        assertThat(10.0 * done(slow)).isCloseTo(even, withinPercentage(15));
        assertThat(done(quick) / 8.0).isCloseTo(even, withinPercentage(15));
    }

    @Test
    void aLateCampaignGetsNoCreditForTheTimeBeforeIt() {
        hire(2, job -> 1);
        String early = submit("early", 20_000, 0);
        world.run(Duration.ofMinutes(5));
        int before = done(early);

        String late = submit("late", 20_000, 0);
        world.run(Duration.ofMinutes(1));

        assertThat((double) done(late)).isCloseTo(done(early) - (double) before, withinPercentage(25));
    }

    @Test
    void longJobsOfVariantsThatBeginToHangAreTakenBackForASmallCampaign() {
        AtomicBoolean hangs = new AtomicBoolean();
        hire(1, job -> job.id().campaign().equals("campaign0") && hangs.get() ? 1.0 / 40 : 8);
        String bad = submit("bad", 3000, 0);
        world.run(Duration.ofSeconds(10));
        hangs.set(true);
        int before = world.steps;

        world.runToEnd(submit("small", 12, 0));

        // Each hang takes five seconds, and the three open jobs hold over a hundred.
        assertThat(World.STEP.multipliedBy(world.steps - (long) before)).isLessThan(Duration.ofSeconds(25));
        hangs.set(false);
        world.runToEnd(bad);
        assertThat(done(bad)).isEqualTo(3000);
        assertThat(world.storage.overwrites).isZero();
    }

    @Test
    void aHigherPriorityGoesFirstAndTheOtherSaysWhyItWaits() {
        hire(3, job -> 1);
        String usual = submit("usual", 2000, 0);
        world.run(Duration.ofSeconds(10));
        String urgent = submit("urgent", 1500, 5);
        world.run(Duration.ofSeconds(5));
        int before = done(usual);

        world.run(Duration.ofSeconds(30));

        assertThat(done(usual)).isEqualTo(before);
        assertThat(world.campaign(usual).waiting())
                .containsExactly("its turn on Alpha 100, behind urgent, which has priority 5");
        assertThat(world.runToEnd(urgent).state()).isEqualTo(State.FINISHED);
        assertThat(world.runToEnd(usual).state()).isEqualTo(State.FINISHED);
    }

    @Test
    void devicesThatAHigherPriorityCannotUseGoToTheOthers() {
        hire(40, job -> 1.0 / 8);
        submit("urgent", 5000, 5, "search: {strategy: genetic, budget: auto}");
        String usual = submit("usual", 20_000, 0);

        world.run(Duration.ofSeconds(5));

        // The search has at most 32 variants open.
        assertThat(world.workers).allMatch(worker -> worker.screened > 0);
        assertThat(done(usual)).isPositive();
    }

    @Test
    void aStrategyThatNeverAnswersHoldsUpNoOtherCampaign() {
        hire(1, job -> 1);
        world.stuckTasks = 1;
        String stuck = submit("stuck", 100, 9);
        world.run(Duration.ofSeconds(2));

        assertThat(world.runToEnd(submit("other", 100, 0)).state()).isEqualTo(State.FINISHED);

        assertThat(done(stuck)).isZero();
        world.stuckTasks = 0;
        assertThat(world.runToEnd(stuck).state()).isEqualTo(State.FINISHED);
    }

    @Test
    void anExceptionFailsOnlyItsOwnCampaignWhichKeepsItsResults() {
        hire(2, job -> 1);
        List<String> ids = List.of(submit("one", 500, 0), submit("other", 500, 0));
        world.run(Duration.ofSeconds(5));
        world.nextSearchFails = true;

        List<CampaignRecord> ended = ids.stream()
                .map(world::runToEnd)
                .sorted(Comparator.comparing(run -> done(run.id())))
                .toList();

        assertThat(ended).extracting(CampaignRecord::state).containsExactly(State.FAILED, State.FINISHED);
        assertThat(ended.get(0).targets().get(0).stop())
                .asString()
                .contains("the coordinator failed in this campaign", "as planned at");
        assertThat(done(ended.get(0).id())).isBetween(1, 499);
        assertThat(done(ended.get(1).id())).isEqualTo(500);
    }

    @Test
    void workersBeyondOneShareGroupGetFurtherQueuesAndOneThatEmptiesLosesNoJob() {
        hire(400, job -> 1.0 / 8);
        String id = submit("wide", 12_000, 0);
        world.run(Duration.ofSeconds(10));

        assertThat(world.workers.stream()
                        .collect(Collectors.groupingBy(FakeWorker::queue, Collectors.counting()))
                        .values())
                .containsExactlyInAnyOrder(160L, 160L, 80L);
        assertThat(world.workers).allMatch(worker -> worker.screened >= 8);

        world.workers.subList(0, 160).forEach(worker -> worker.freeze(Duration.ofDays(1)));
        world.runToEnd(id);
        assertThat(done(id)).isEqualTo(12_000);
        assertThat(world.storage.overwrites).isZero();
    }

    @Test
    void laterSizesAreSearchedSideBySideOnceTheFirstHasResultsToStartFrom() {
        hire(30, job -> 1.0 / 8);
        String id = submit("sized", 1000, 0, "sizes: {n: [10, 20, 30, 40]}", "search: {strategy: local, budget: auto}");

        world.runToEnd(id);

        List<Integer> places = world.published.stream()
                .filter(job -> job.purpose() == Job.Purpose.SCREEN)
                .map(job -> job.id().target())
                .toList();
        assertThat(places.lastIndexOf(0)).isLessThan(places.indexOf(1));
        assertThat(places.indexOf(2)).isLessThan(places.lastIndexOf(1));
        assertThat(world.campaign(id).targets().subList(1, 4))
                .allMatch(target -> target.warmFrom().contains("Alpha 100 n=10"));
    }

    @Test
    void sizesThatAreSearchedSideBySideFillAWorkersLanesWithLargerJobs() {
        world.hire(Campaigns.ALPHA, ALL_PASS).lanes = 4;

        world.runToEnd(
                submit("sized", 1000, 0, "sizes: {n: [10, 20, 30, 40]}", "search: {strategy: genetic, budget: 96}"));

        IntFunction<Integer> largest = place -> world.published.stream()
                .filter(job -> job.purpose() == Job.Purpose.SCREEN && job.id().target() == place)
                .mapToInt(job -> job.entries().size())
                .limit(6)
                .max()
                .orElseThrow();
        assertThat(largest.apply(0)).isEqualTo(4);
        assertThat(largest.apply(1)).isEqualTo(8);
    }

    @Test
    void aChangedPriorityTakesEffectAtOnceAndOutlastsARestart() {
        hire(1, job -> 1);
        String first = submit("first", 5000, 1);
        String second = submit("second", 5000, 0);
        world.run(Duration.ofSeconds(10));

        world.prioritize(second, 2);
        world.restart();
        world.run(Duration.ofSeconds(10));
        int before = done(first);
        world.run(Duration.ofSeconds(20));

        assertThat(done(first)).isEqualTo(before);
        assertThat(done(second)).isGreaterThan(100);
    }

    @Test
    void aCampaignForeseesItsEndUnlessItsSearchStopsByItself() {
        hire(2, job -> 1);
        String counted = submit("counted", 1000, 0, "sizes: {n: [1, 2]}");
        world.run(Duration.ofSeconds(40));
        Duration foreseen = Objects.requireNonNull(world.campaign(counted).timeLeft());
        int before = world.steps;

        assertThat(world.runToEnd(counted).timeLeft()).isNull();

        assertThat(foreseen.toSeconds())
                .isCloseTo(World.STEP.multipliedBy(world.steps - (long) before).toSeconds(), withinPercentage(15));
        String open = submit("open", 5000, 0, "search: {strategy: local, budget: auto}");
        world.run(Duration.ofSeconds(5));
        assertThat(world.campaign(open).state()).isEqualTo(State.RUNNING);
        assertThat(world.campaign(open).timeLeft()).isNull();
    }

    @Test
    void aSearchThatNeverFillsTheQueueOwesALateCampaignNothing() {
        world.hire(Campaigns.ALPHA, ALL_PASS).lanes = 4;
        String search = submit("search", 10_000, 0, "search: {strategy: genetic, budget: 5000}");
        world.run(Duration.ofMinutes(3));
        int before = done(search);

        submit("late", 10_000, 0);
        world.run(Duration.ofMinutes(1));

        // Alone, it would have 480 results in that time.
        assertThat(done(search) - before).isGreaterThan(120);
    }

    @Test
    void aCampaignWhoseJobsCannotBeDeliveredHoldsUpNoOther() {
        hire(2, job -> 1);
        world.undeliverable = submit("large", 500, 9);
        world.run(Duration.ofSeconds(10));
        String other = submit("other", 5000, 0);

        world.run(Duration.ofMinutes(1));

        assertThat(done(other)).isGreaterThan(600);
        String large = world.undeliverable;
        world.undeliverable = "";
        assertThat(world.runToEnd(large).state()).isEqualTo(State.FINISHED);
    }

    @Test
    void aLargeFleetIsFilledStepByStepEvenBeforeAnyResult() {
        hire(400, job -> 1.0 / 4000);
        submit("slow", 5000, 0);

        world.step();
        assertThat(world.published).hasSize(100);

        world.run(Duration.ofSeconds(6));
        assertThat(world.published).hasSizeGreaterThanOrEqualTo(400);
    }
}
