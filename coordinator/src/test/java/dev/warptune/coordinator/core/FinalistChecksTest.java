package dev.warptune.coordinator.core;

import static dev.warptune.coordinator.core.Campaigns.ALPHA;
import static dev.warptune.coordinator.core.Campaigns.config;
import static dev.warptune.coordinator.core.Campaigns.passed;
import static dev.warptune.coordinator.core.Campaigns.plan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.message.Checking;
import dev.warptune.common.message.Job;
import dev.warptune.common.outcome.FinalistCheck;
import dev.warptune.common.outcome.Findings;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.Remembered;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.State;
import dev.warptune.coordinator.history.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which variants are checked, and what the findings do to the verdict. In every campaign, P=0 is the slow baseline. */
class FinalistChecksTest {
    private static final Config SMALLER = new Config(Map.of("n", new Value.Int(63)));

    @TempDir
    Path folder;

    private final World world = new World(1);
    private final FakeWorker worker = world.hire(ALPHA, FinalistChecksTest::higherIsSlower);

    private static Outcome higherIsSlower(Job job, long index) {
        return passed(index == 0 ? 1e6 : 100 * Math.pow(1.2, (double) index));
    }

    private static Findings racy() {
        return new Findings(List.of(), Map.of(), FinalistCheck.RACES.rejection("as planned"), null, List.of());
    }

    private String tune(int variants, String... more) {
        String id = world.submit(plan(Campaigns.of(folder, "k", variants, more), false));
        world.runToEnd(id);
        return id;
    }

    private List<Long> checked() {
        return world.published.stream()
                .filter(job -> job.purpose() == Job.Purpose.CHECK)
                .flatMap(job -> job.entries().stream())
                .map(Job.Entry::index)
                .toList();
    }

    @Test
    void aCleanWinnerIsTheOnlyOneCheckedAndASecondRunAsksForNothing() {
        assertThat(world.verdict(tune(20)).best().checked()).contains("races", "other_sizes");
        assertThat(checked()).containsExactly(1L);

        world.published.clear();
        assertThat(world.verdict(tune(20)).best().checked()).contains("races");
        assertThat(world.published).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void theFastestCleanVariantWinsWhateverIsLostOnTheWay(long seed) {
        World troubled = new World(seed);
        troubled.trouble = 0.05;
        troubled.hire(ALPHA, FinalistChecksTest::higherIsSlower).findings =
                (job, index) -> index > 0 && index < 9 ? racy() : FakeWorker.CLEAN;

        String id = troubled.submit(plan(Campaigns.of(folder, "k", 20), false));
        troubled.runToEnd(id);

        assertThat(troubled.verdict(id).best().config()).isEqualTo(config(9));
        assertThat(troubled.target(id).progress().counts())
                .containsEntry(Status.WRONG_RESULT, 8L)
                .containsEntry(Status.PASSED, 12L);
        assertThat(troubled.resultsOf(id, 0).get(1L))
                .extracting(Result::outcome)
                .isEqualTo(racy().rejection());
    }

    @Test
    void aBaselineThatOnlyACheckRejectsDoesNotStopTheCampaign() {
        worker.findings = (job, index) -> index < 2 ? racy() : FakeWorker.CLEAN;

        String id = tune(5, "baseline: {P: 0}");

        assertThat(world.campaign(id).state()).isEqualTo(State.FINISHED);
        assertThat(world.verdict(id).best().config()).isEqualTo(config(2));
        assertThat(world.target(id).warnings()).anyMatch(warning -> warning.contains("the baseline P=0 failed"));
    }

    @Test
    void whenEveryVariantIsRejectedThereIsNoWinner() {
        worker.findings = (job, index) -> racy();

        assertThat(world.target(tune(5)).verdict()).isNull();
    }

    @Test
    void aWinnerThatIsWrongNearItsSizeKeepsItsPlaceAndGetsAStandIn() {
        worker.findings = (job, index) -> index > 0 && index < 30
                ? new Findings(List.of(), Map.of(), null, new Findings.WrongAt(SMALLER, "as planned"), List.of())
                : FakeWorker.CLEAN;

        String id = tune(40, "sizes: {n: 64}");

        Verdict verdict = world.verdict(id);
        assertThat(verdict.best().config()).isEqualTo(config(1));
        assertThat(verdict.wrongElsewhere()).hasSize(29);
        assertThat(world.target(id).warnings())
                .anyMatch(warning -> warning.contains("(P=1) is wrong at n=63") && warning.contains("is P=30"));
    }

    /** 256 variants in a seeded order of speed, of which the baseline is the slowest. The best that is right must be checked. */
    private void findsTheBestAmongCrashes(int seed, LongPredicate crashes) throws IOException {
        List<Long> order = new ArrayList<>(LongStream.range(1, 256).boxed().toList());
        Collections.shuffle(order, new Random(seed));
        order.add(0L);
        world.workers.clear();
        world.hire(ALPHA, (job, index) -> passed(100 * Math.pow(1.05, order.indexOf(index)))).findings = (job, index) ->
                crashes.test(index)
                        ? FakeWorker.CLEAN.with(new Findings.WrongAt(SMALLER, "as planned", true))
                        : FakeWorker.CLEAN;
        Campaigns.of(folder, "k", 4, "sizes: {n: 64}");
        Path file = folder.resolve("k.yaml");
        Files.writeString(
                file, Files.readString(file).replace("  P:", "  U: range(4)\n  V: range(4)\n  W: range(4)\n  P:"));

        world.runToEnd(world.submit(plan(LocalCampaign.read(file, List.of()).campaign(), false)));

        assertThat(checked())
                .contains(order.stream()
                        .filter(index -> !crashes.test(index))
                        .findFirst()
                        .orElseThrow());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void whereSingleValuesCrashTheBestStandInIsFoundAfterFewCrashes(int seed) throws IOException {
        // U, V and W must all be 0, so about 50 variants are ahead of the first that is right.
        LongPredicate crashes = index -> index >= 4;

        findsTheBestAmongCrashes(seed, crashes);

        assertThat(checked().stream().distinct().filter(crashes::test)).hasSizeLessThan(25);
    }

    @Test
    void whereTheBaselineCrashesTooNoVariantIsPassedOver() throws IOException {
        findsTheBestAmongCrashes(1, index -> index / 4 != 21);
    }

    @Test
    void theBestThatEachAwkwardSizeAllowsIsCheckedThere() {
        String id = tune(9, "sizes: {n: 64}", "constraints: ['n % [1, 8, 8, 8, 2, 2, 1, 1, 1][P] == 0']");

        assertThat(world.verdict(id).standIns()).map(Pick::config).containsExactly(config(4), config(6), config(0));
        Checking checking = Objects.requireNonNull(
                world.published.get(world.published.size() - 1).checking());
        assertThat(checking.otherSizes().stream()
                        .map(size -> size.size() + " "
                                + size.entries().stream()
                                        .map(Job.Entry::index)
                                        .sorted()
                                        .toList()))
                .containsExactly("n=63 [0, 6]", "n=62 [4]", "n=56 [1]", "n=48 [0, 1, 4, 6]");
    }

    @Test
    void aRejectionHoldsOnlyForTheChecksThatWereAskedFor() {
        worker.findings = (job, index) -> index == 1
                        && Objects.requireNonNull(job.checking())
                                        .otherSizes()
                                        .get(0)
                                        .varied()
                                == null
                ? racy()
                : FakeWorker.CLEAN;

        assertThat(world.verdict(tune(5, "sizes: {n: 64}", "verify: {also_at: [{n: 7}]}"))
                        .best()
                        .config())
                .isEqualTo(config(2));
        String without = tune(5, "sizes: {n: 64}");

        assertThat(world.verdict(without).best().config()).isEqualTo(config(1));
        assertThat(world.target(without).progress().reused()).isEqualTo(5);
    }

    @Test
    void workersOfAnEarlierReleaseLeaveTheWinnerUncheckedAndItSaysSo() {
        worker.earlierRelease = true;

        Pick best = world.verdict(tune(5)).best();

        assertThat(best.checked()).containsExactly("fresh_inputs");
        assertThat(best.unchecked().get("races")).contains("a release that cannot make them");
    }

    @Test
    void aStoreOfTheFirstReleaseKeepsItsTimesAndHasItsWrongResultsAndFinalistsLookedAtAgain() throws IOException {
        World old = new World(2);
        old.hire(
                ALPHA, (job, index) -> index == 1 ? Campaigns.failed(Status.WRONG_RESULT) : higherIsSlower(job, index));
        Campaigns.of(folder, "k", 5);
        Path file = folder.resolve("k.yaml");
        Files.writeString(file, Files.readString(file).replace("int32", "float32"));
        Plan plan = plan(LocalCampaign.read(file, List.of()).campaign(), false);
        old.runToEnd(old.submit(plan));
        old.storage.remembered.forEach((key, known) -> {
            if (known.findings() == null) {
                world.storage.remembered.put(key, new Remembered(known.outcome(), known.card(), known.limits()));
            }
        });

        String id = world.submit(plan);
        world.runToEnd(id);

        assertThat(worker.screened).isEqualTo(1);
        assertThat(world.verdict(id).best().config()).isEqualTo(config(1));
        assertThat(checked()).containsExactly(1L);
        assertThat(old.target(old.runToEnd(old.submit(plan)).id()).progress().reused())
                .as("by today's tolerances, a wrong result stands")
                .isEqualTo(5);
    }
}
