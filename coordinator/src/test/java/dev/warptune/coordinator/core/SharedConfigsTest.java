package dev.warptune.coordinator.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.outcome.FinalistCheck;
import dev.warptune.common.outcome.Findings;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.coordinator.query.Alternative;
import dev.warptune.coordinator.query.Best;
import dev.warptune.coordinator.query.Queries;
import dev.warptune.coordinator.query.Selection;
import dev.warptune.coordinator.query.Within;
import dev.warptune.coordinator.store.DataFolder;
import dev.warptune.coordinator.store.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which configs {@code --within} hands out. The sizes are n=64, 128 and so on, and P=0 is the baseline. */
class SharedConfigsTest {
    private static final Selection ALL = new Selection(null, null, List.of());

    @TempDir
    Path folder;

    private final World world = new World(1);
    private final List<double[]> timesUs = new ArrayList<>();

    /** The samples rise by this share in every variant alike, which widens intervals and changes no ranking. */
    private double drift;

    private final FakeWorker worker = world.hire(
            Campaigns.ALPHA,
            (job, index) -> Outcome.Passed.timed(IntStream.range(0, 8)
                    .mapToObj(pass -> timesUs.get(job.id().target())[(int) index] * (1 + drift * pass / 8))
                    .toList()));

    private int stores;

    /** @param rows each size's times, by P */
    private String tune(double[]... rows) {
        timesUs.clear();
        timesUs.addAll(Arrays.asList(rows));
        String sizes = "sizes: {n: \"range(64, %d, 64)\"}".formatted(64 * rows.length + 1);
        return world.runToEnd(world.submit(Campaigns.plan(Campaigns.of(folder, "k", rows[0].length, sizes), true)))
                .id();
    }

    private static double[] at(double... timesUs) {
        return timesUs;
    }

    private <T> T ask(Function<Queries, T> question) {
        try (Store store = Store.open(new DataFolder(folder.resolve("data" + stores++)))) {
            return question.apply(world.queries(store));
        }
    }

    private List<Best> within(double percent) {
        return ask(queries -> queries.choices("k", ALL, percent));
    }

    private static String chosen(List<Best> choices) {
        return String.join(
                " ", choices.stream().map(best -> best.config().toString()).toList());
    }

    @Test
    void aConfigThatWinsNowhereServesAllSizesAndIsCheckedLikeAWinner() {
        tune(at(200, 100, 150, 102), at(200, 150, 100, 102.5));

        assertThat(chosen(within(3))).isEqualTo("P=3 P=3");
        assertThat(within(3)).allSatisfy(best -> {
            assertThat(best.confirmed()).isTrue();
            assertThat(best.checked()).hasSize(FinalistCheck.values().length);
            assertThat(best.within()).isEqualTo(new Within(3, 1, true));
            assertThat(best.alternatives()).map(Alternative::config).containsExactly(Campaigns.config(3));
        });
        assertThat(chosen(within(2))).isEqualTo("P=1 P=2");
        assertThatThrownBy(() -> within(-1)).hasMessageContaining("0 or more");
    }

    @Test
    void oneSizeGetsWhatItGetsAmongAllAndSoDoesAnUntunedOneNearIt() {
        tune(at(200, 100, 150, 102), at(200, 150, 100, 102));

        for (String size : List.of("n=64", "n=60")) {
            Selection one = new Selection(null, null, List.of(size));
            Best best = ask(queries -> queries.best("k", one, false, 3.0));
            assertThat(best.config()).isEqualTo(Campaigns.config(3));
            assertThat(best.worstSlowdown()).isEqualTo(1.02);
        }
        assertThat(chosen(ask(queries -> queries.choices("k", new Selection(null, null, List.of("n=128")), 3.0))))
                .isEqualTo("P=3");
    }

    @Test
    void aConfigThatFailsACheckOrIsWrongAtAnotherSizeIsNotShared() {
        Config smaller = new Config(Map.of("n", new Value.Int(63)));
        worker.findings = (job, index) -> switch (index.intValue()) {
            case 3 -> new Findings(List.of(), Map.of(), FinalistCheck.RACES.rejection("as planned"), null, List.of());
            case 4 -> FakeWorker.CLEAN.with(new Findings.WrongAt(smaller, "as planned"));
            case 5 -> new Findings(List.of(FinalistCheck.OTHER_SIZES), Map.of(), null, null, List.of("out"));
            default -> FakeWorker.CLEAN;
        };
        tune(at(200, 100, 150, 102, 102, 102), at(200, 150, 100, 102, 102, 102));

        assertThat(chosen(within(3))).isEqualTo("P=1 P=2");
    }

    @Test
    void aWiderPercentageMayGiveAnUncheckedOrScreenedConfigAndSaysSo() {
        tune(at(200, 100, 150, 107), at(200, 150, 100, 120));

        assertThat(chosen(within(22))).as("a screened time needs room to spare").isEqualTo("P=1 P=2");
        List<Best> choices = within(30);
        assertThat(chosen(choices)).isEqualTo("P=3 P=3");
        assertThat(choices).map(Best::confirmed).containsExactly(true, false);
        assertThat(choices).allSatisfy(best -> {
            assertThat(best.unchecked()).containsKey("races");
            assertThat(best.warnings()).anyMatch(warning -> warning.contains("has not had the checks"));
        });
    }

    @Test
    void aCheckedConfigIsPreferredToOneThatIsFasterInAll() {
        tune(at(200, 100, 150, 102.9, 104), at(200, 150, 100, 102.9, 100.9));

        assertThat(chosen(within(8))).isEqualTo("P=3 P=3");
    }

    @Test
    void theEarlierChoiceStaysWhileItIsWithinThePercentageAndAsFewConfigs() {
        tune(at(200, 100, 102), at(200, 100, 102));
        String second = tune(at(200, 102, 100), at(200, 102, 100));
        assertThat(chosen(ask(queries -> queries.choices(second, ALL, 3.0)))).isEqualTo("P=2 P=2");
        assertThat(chosen(within(3))).isEqualTo("P=1 P=1");

        tune(at(200, 102, 100), at(200, 102, 100));
        assertThat(chosen(within(3))).isEqualTo("P=1 P=1");
        tune(at(200, 102, 100), at(200, 104, 100));
        assertThat(chosen(within(3))).isEqualTo("P=2 P=2");
    }

    @Test
    void noiseKeepsTheEarlierChoiceJustBeyondThePercentageWithAWarning() {
        drift = 0.2;
        tune(at(200, 100, 102), at(200, 100, 102));
        tune(at(200, 100, 100), at(200, 104, 100));
        assertThat(chosen(within(3))).isEqualTo("P=1 P=1");
        assertThat(within(3).get(1).warnings()).anyMatch(warning -> warning.contains("measured over 3% slower"));

        tune(at(200, 100, 100), at(200, 104.6, 100));
        assertThat(chosen(within(3))).isEqualTo("P=2 P=2");
    }

    @Test
    void ofConfigsThatOnlyNoiseTellsApartTheNearestToTheBaselineIsTakenInAnyStore() {
        drift = 0.2;
        for (String run : List.of(
                tune(at(100.5, 100, 101), at(100.5, 100, 101)), tune(at(100.5, 101, 100), at(100.5, 101, 100)))) {
            assertThat(chosen(ask(queries -> queries.choices(run, ALL, 3.0)))).isEqualTo("P=0 P=0");
        }
    }

    @Test
    void noFewerConfigsWouldDoAndEarlierChoicesChangeTheirNumberOnlyWithinTheNoise() {
        Random random = new Random(5);
        for (int run = 0; run < 20; run++) {
            double[][] rows = new double[7][];
            Arrays.setAll(rows, size -> random.doubles(8, 100, 109).toArray());
            String id = tune(rows);

            List<Best> alone = ask(queries -> queries.choices(id, ALL, 3.0));
            assertThat(alone.stream().map(Best::config).distinct()).hasSize(fewest(rows, 1.03));
            assertThat(alone).allMatch(best -> best.worstSlowdown() <= 1.03);
            // Even equal samples get an interval of 0.6% either way.
            assertThat(within(3).stream().map(Best::config).distinct())
                    .hasSizeBetween(fewest(rows, 1.037), fewest(rows, 1.023));
        }
    }

    /** Tries every set of the eight configs. */
    private static int fewest(double[][] rows, double limit) {
        return IntStream.range(1, 1 << 8)
                .filter(set -> Arrays.stream(rows)
                        .allMatch(row -> IntStream.range(0, 8)
                                .anyMatch(p -> (set >> p & 1) == 1
                                        && row[p]
                                                <= limit
                                                        * Arrays.stream(row)
                                                                .min()
                                                                .orElseThrow())))
                .map(Integer::bitCount)
                .min()
                .orElseThrow();
    }
}
