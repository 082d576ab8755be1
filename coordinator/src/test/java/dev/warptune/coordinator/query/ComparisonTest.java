package dev.warptune.coordinator.query;

import static dev.warptune.coordinator.query.Shelf.FAILS;
import static dev.warptune.coordinator.query.Shelf.NEVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.warptune.common.outcome.Status;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComparisonTest {
    private final Shelf shelf;

    ComparisonTest(@TempDir Path folder) {
        shelf = new Shelf(folder);
    }

    @AfterEach
    void close() {
        shelf.close();
    }

    @Test
    void aCellThatFailedIsToldFromOneThatIsMissing() {
        shelf.add("A sm_80", 10, 15, NEVER);
        shelf.add("B sm_86", FAILS, 20, 30);
        shelf.add("C sm_90", 8, NEVER, 4);

        Comparison comparison = shelf.compare(5);

        assertThat(comparison.transfer()).hasToString("[[1.0, null, 2.0], [1.5, 1.0, null], [null, 1.5, 1.0]]");
        assertThat(comparison.cells().get(0))
                .extracting(Cell::status)
                .containsExactly(Status.PASSED, Status.WRONG_RESULT, Status.PASSED);
        assertThat(comparison.cells().get(1).get(2).status()).isNull();
        assertThat(comparison.portable()).isNull();
        assertThat(shelf.compare(50).cover().configs()).hasSize(2);
    }

    @Test
    void devicesWithOtherParametersShareNothingAndThoseAtOtherSizesAreLeftOut() {
        shelf.add("A sm_80 n=8", 1, 2);
        shelf.add("A sm_80 n=64", 1, 2);
        shelf.add("C sm_90 n=2", 1, 2);
        shelf.parameter = "Q";
        shelf.add("B sm_86 n=8", 1, 2);

        Comparison comparison = shelf.compare(5);

        assertThat(comparison.size()).hasToString("n=8");
        assertThat(comparison.transfer()).hasToString("[[1.0, null], [null, 1.0]]");
        assertThat(comparison.warnings().toString())
                .contains("different parameters", "C has no results at n=8", "one of 3 sizes");
        assertThat(shelf.compare(5, "n=64").devices()).hasSize(1);
    }

    @Test
    void thePortableConfigAndTheCoverEqualThoseFoundByTryingEverySubset() {
        Random random = new Random(7);
        for (int round = 0; round < 25; round++) {
            double[][] slowdowns = new double[6][];
            for (int device = 0; device < slowdowns.length; device++) {
                double[] times = random.doubles(9)
                        .map(draw -> draw < 0.06 ? NEVER : draw < 0.12 ? FAILS : 100 * (1 + draw))
                        .toArray();
                shelf.add("D" + device + " sm_90", times);
                double least =
                        Arrays.stream(times).filter(time -> time > 0).min().orElseThrow();
                slowdowns[device] = Arrays.stream(times)
                        .map(time -> time > 0 ? time / least : Double.POSITIVE_INFINITY)
                        .toArray();
            }
            ToDoubleFunction<Integer> worst = subset -> Arrays.stream(slowdowns)
                    .mapToDouble(row -> IntStream.range(0, 9)
                            .filter(p -> (subset >> p & 1) == 1)
                            .mapToDouble(p -> row[p])
                            .min()
                            .orElseThrow())
                    .max()
                    .orElseThrow();
            int percent = 5 * (round % 8);
            int cover = IntStream.range(1, 1 << 9)
                    .boxed()
                    .filter(subset -> worst.applyAsDouble(subset) <= 1 + percent / 100.0)
                    .min(Comparator.comparingInt(Integer::bitCount).thenComparingDouble(worst))
                    .orElseThrow();

            Comparison comparison = shelf.compare(percent);

            assertThat(Optional.ofNullable(comparison.portable())
                            .map(Comparison.Shared::worstSlowdown)
                            .orElse(Double.POSITIVE_INFINITY))
                    .isEqualTo(IntStream.range(0, 9)
                            .mapToDouble(p -> worst.applyAsDouble(1 << p))
                            .min()
                            .orElseThrow());
            assertThat(comparison.cover().configs()).hasSize(Integer.bitCount(cover));
            assertThat(comparison.cover().configs().stream()
                            .mapToDouble(Comparison.Shared::worstSlowdown)
                            .max()
                            .orElseThrow())
                    .isEqualTo(worst.applyAsDouble(cover));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "110, 0.01, 2, SLOWER",
        "110, 0.05, 2, SAME",
        "110, 0.01, 10, SAME",
        "103, 0.01, 0, SLOWER",
        "101.9, 0.01, 0, SAME",
        "90, 0.01, 2, FASTER"
    })
    void aRunIsSlowerOnlyWhenItsIntervalClearsTheEarlierOneAndTheTolerance(
            double timeUs, double halfWidth, double tolerance, Drift.Finding finding) {
        shelf.halfWidth = halfWidth;
        String before = shelf.add("A sm_80", 100, 300);
        shelf.add("B sm_90", 1, 2);
        shelf.driver = "590";
        shelf.source = "second";
        String after = shelf.add("A sm_80", timeUs, 300);

        Drift drift = shelf.queries.drift(before, after, Shelf.select(null, null), tolerance);

        assertThat(drift.changes()).extracting(Drift.Change::finding).containsExactly(finding);
        assertThat(drift.changes().get(0).ratio()).isCloseTo(timeUs / 100, within(1e-9));
        assertThat(drift.regressed()).isEqualTo(finding == Drift.Finding.SLOWER);
        assertThat(shelf.queries.drift(null, "kernel", Shelf.select(null, null), tolerance))
                .isEqualTo(drift);
    }

    @ParameterizedTest
    @CsvSource({"3.4, 3.8, SAME", "3.8, 3.4, SAME", "3.4, 4.2, SLOWER", "3.4, 7.5, SLOWER", "34, 38, SLOWER"})
    void onAGpuTheMoveOfAShortKernelBetweenProcessesIsNoFinding(
            double beforeUs, double afterUs, Drift.Finding finding) {
        String before = shelf.add("A sm_90", beforeUs);
        String after = shelf.add("A sm_90", afterUs);

        assertThat(shelf.queries
                        .drift(before, after, Shelf.select(null, null), 2)
                        .changes())
                .extracting(Drift.Change::finding)
                .containsExactly(finding);
    }

    @Test
    void anEarlierWinnerThatNowFailsIsARegressionAndRunsWithNothingInCommonAreNoAnswer() {
        String before = shelf.add("A sm_80", 100, 101);
        Selection all = Shelf.select(null, null);

        assertThatThrownBy(() -> shelf.queries.drift(null, "kernel", all, 2))
                .hasMessageContaining("no run of kernel before");
        assertThat(shelf.queries
                        .drift(before, shelf.add("A sm_80", FAILS, 99), all, 2)
                        .regressed())
                .isTrue();
        assertThat(shelf.queries
                        .drift(before, shelf.add("A sm_80", FAILS, FAILS), all, 2)
                        .regressed())
                .isTrue();
        assertThatThrownBy(() -> shelf.queries.drift(before, shelf.add("B sm_90", 1, 1), all, 2))
                .hasMessageContaining("in common");
    }
}
