package dev.warptune.coordinator.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.content.Hash;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.coordinator.query.Best;
import dev.warptune.coordinator.query.CampaignStatus;
import dev.warptune.coordinator.query.Cell;
import dev.warptune.coordinator.query.Comparison;
import dev.warptune.coordinator.query.Filling;
import dev.warptune.coordinator.query.Selection;
import dev.warptune.coordinator.store.DataFolder;
import dev.warptune.coordinator.store.Store;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Answers that depend on how the core shares out work, or on a campaign's files. */
class FleetAnswersTest {
    private static final Selection ALL = new Selection(null, null, List.of());
    private static final DeviceKind GAMMA = Campaigns.kind("Gamma 300", "a1");

    private final World world = new World(1);
    private final Path folder;
    private final Store store;

    FleetAnswersTest(@TempDir Path folder) {
        this.folder = folder;
        store = Store.open(new DataFolder(folder.resolve("data")));
    }

    @AfterEach
    void close() {
        store.close();
    }

    private void hire(DeviceKind kind, double... timesUs) {
        world.hire(kind, (job, index) -> Campaigns.passed(timesUs[(int) index]));
    }

    private String run(int variants, String on, String... more) throws IOException {
        Campaign campaign = Campaigns.of(folder, "kernel", variants, more);
        for (Map.Entry<String, Hash> file : campaign.submission().files().entrySet()) {
            store.blobs()
                    .put(file.getValue(), new ByteArrayInputStream(Files.readAllBytes(folder.resolve(file.getKey()))));
        }
        return world.runToEnd(world.submit(Campaigns.plan(campaign, false, on))).id();
    }

    private Comparison compare(String name) {
        return world.queries(store).compare(name, Comparison.Question.about(ALL));
    }

    private Filling fill(String name, DeviceKind... present) {
        return world.queries(store).gaps(name, Comparison.Question.about(ALL)).close(Set.of(present), gap -> {
            Plan plan = new Plan(Campaign.of(gap.request().submission(), store.blobs()), gap.request());
            return CampaignStatus.of(world.runToEnd(world.submit(plan)));
        });
    }

    @Test
    void aFillTakesEvenASlowConfigToTheFinalRoundAndLeavesTheWinnerItsRun() throws IOException {
        hire(Campaigns.ALPHA, 500, 100, 400, 400, 300);
        hire(GAMMA, 500, 200, 400, 400, 50);
        String search = run(5, "Alpha", "sizes: {n: [1, 2]}", "search: {strategy: exhaustive, budget: 3}");
        run(5, "Gamma", "sizes: {n: [1, 2]}");
        assertThat(compare("kernel").transfer()).hasToString("[[1.0, 4.0], [null, 1.0]]");
        assertThat(fill("kernel", Campaigns.kind("Alpha 100", "other")).unmet())
                .singleElement()
                .asString()
                .contains("driver");

        assertThat(fill("kernel", Campaigns.ALPHA, GAMMA).campaigns())
                .extracting(CampaignStatus::done)
                .containsExactly(3L, 3L);

        Comparison filled = compare("kernel");
        assertThat(filled.transfer()).hasToString("[[1.0, 4.0], [3.0, 1.0]]");
        assertThat(filled.cells().stream().flatMap(List::stream)).noneMatch(Cell::screened);
        assertThat(filled.devices().get(0).campaign()).isEqualTo(search);
        assertThat(world.queries(store).best("kernel", new Selection("a1", null, List.of("n=2"))))
                .returns(Campaigns.config(4), Best::config)
                .returns(true, Best::confirmed);
        assertThat(fill("kernel", Campaigns.ALPHA, GAMMA).campaigns()).isEmpty();
    }

    @Test
    void aFillThatBeatsTheWinnerReplacesItAndOneOfAnOlderSourceDoesNotReviveIt() throws IOException {
        hire(Campaigns.ALPHA, 500, 100, 400, 60);
        hire(GAMMA, 500, 200, 400, 50);
        run(4, "Alpha", "search: {strategy: exhaustive, budget: 3}");
        run(4, "Gamma");
        fill("kernel", Campaigns.ALPHA, GAMMA);
        assertThat(compare("kernel").devices())
                .allMatch(device -> device.best().config().equals(Campaigns.config(3)));

        hire(Campaigns.BETA, 500, 200, 10, 50);
        world.run(Duration.ofSeconds(1));
        String older = run(4, "0", "verify: {atol: 1}");
        String latest = run(2, "Alpha", "verify: {atol: 2}");
        assertThat(fill(older, Campaigns.ALPHA, Campaigns.BETA, GAMMA).campaigns())
                .isNotEmpty();
        assertThat(compare(older).cells().stream().flatMap(List::stream)).noneMatch(Cell::screened);
        assertThat(world.queries(store).best("kernel", ALL).campaign()).isEqualTo(latest);
    }

    @Test
    void aFillDoesNotMakeACancelledRunCountAsFinished() throws IOException {
        hire(Campaigns.ALPHA, 500, 100, 400, 60);
        String whole = run(4, "Alpha");
        String cut = world.submit(Campaigns.plan(Campaigns.of(folder, "kernel", 4), true, "Alpha"));
        while (world.campaign(cut).targets().stream().allMatch(target -> target.verdict() == null)) {
            world.step();
        }
        world.cancel(cut);
        assertThat(fill(cut, Campaigns.ALPHA).campaigns()).hasSize(1);

        assertThatThrownBy(() -> world.queries(store).drift(whole, cut, ALL, 2))
                .hasMessageContainingAll("has not finished", "cancelled");
    }

    @Test
    void theNearestSizeNeverGivesAConfigThatBreaksAConstraintAtTheSizeAsked() throws IOException {
        hire(Campaigns.ALPHA, 400, 300, 200, 100);
        run(4, "Alpha", "sizes: {n: 1200}", "constraints: ['n % (P + 1) == 0']", "metrics: {rate: 1 / time}");
        Function<String, Best> at =
                size -> world.queries(store).best("kernel", new Selection(null, null, List.of(size)), false);

        assertThat(at.apply("n=1000").config()).isEqualTo(Campaigns.config(3));
        assertThat(at.apply("n=1010").config()).isEqualTo(Campaigns.config(1));
        assertThat(at.apply("n=1010").metrics().get("rate")).isCloseTo(1e6 / 300, within(1e-6));
        assertThat(at.apply("n=1010").warnings())
                .anyMatch(warning -> warning.contains("P=3, breaks a constraint at n=1010"));
    }

    @Test
    void constraintsAreCheckedAtASizeWhereTheBaselineBreaksThemToo() throws IOException {
        hire(Campaigns.ALPHA, 400, 300, 200, 100);
        run(4, "Alpha", "sizes: {n: 1200}", "constraints: ['n % (P + 1) == 0']", "baseline: {P: 2}");

        Best best = world.queries(store).best("kernel", new Selection(null, null, List.of("n=1010")), false);

        assertThat(best.config()).isEqualTo(Campaigns.config(1));
    }

    @Test
    void aCampaignWhoseFilesWereNotAllKeptIsStillExplainedAndExported() {
        hire(Campaigns.ALPHA, 200, 100);
        world.runToEnd(world.submit(Plan.of(Campaigns.of(folder, "kernel", 2))));

        assertThat(world.queries(store).explain("kernel", ALL, List.of()).parameters())
                .hasSize(1);
        assertThat(world.queries(store).export("kernel", ALL).targets().get(0).results())
                .hasSize(2);
    }

    @Test
    void slowdownsFollowTheObjective() throws IOException {
        hire(Campaigns.ALPHA, 100, 100, 300);
        hire(GAMMA, 100, 200, 100);
        run(3, "a1", "metrics: {work: (P + 1) / time}", "objective: {maximize: work}");

        assertThat(compare("kernel").transfer().get(0).get(1)).isCloseTo(3, within(1e-9));
        assertThat(compare("kernel").transfer().get(1).get(0)).isCloseTo(2, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource({"1.0, exhaustive", "1.0, random", "1.15, exhaustive", "1.15, random"})
    void aSlowCardIsFoundThoughNoTwoCardsRanTheSameVariant(double factor, String strategy) throws IOException {
        Random noise = new Random(3);
        for (double slowdown : new double[] {1, factor, 1}) {
            world.hire(
                    Campaigns.ALPHA,
                    (job, index) -> Campaigns.passed(
                            (100 + Math.abs((double) index - 70) * 3) * slowdown * (1 + noise.nextDouble(0.02))));
        }
        run(300, "Alpha", "search: {strategy: " + strategy + "}");

        List<Comparison.SlowCard> slow = compare("kernel").slowCards();

        assertThat(slow).extracting(Comparison.SlowCard::card).isEqualTo(factor == 1 ? List.of() : List.of("card1"));
        assertThat(slow).allSatisfy(card -> assertThat(card.slowdown()).isCloseTo(factor, within(0.02)));
    }

    @Test
    void aCardThatRepeatsAnothersRunIsJudgedOnTheSamePrograms() throws IOException {
        FakeWorker first = world.hire(Campaigns.ALPHA, (job, index) -> Campaigns.passed(100.0 + (double) index * 50));
        run(4, "Alpha");
        first.freeze(Duration.ofHours(1));
        world.hire(Campaigns.ALPHA, (job, index) -> Campaigns.passed(1.25 * (100.0 + (double) index * 50)));
        world.runToEnd(world.submit(Campaigns.plan(Campaigns.of(folder, "kernel", 4), true)));

        assertThat(compare("kernel").slowCards()).singleElement().satisfies(card -> {
            assertThat(List.of(card.card(), card.comparisons(), card.direct())).containsExactly("card1", 4, true);
            assertThat(card.slowdown()).isCloseTo(1.25, within(1e-9));
        });
    }
}
