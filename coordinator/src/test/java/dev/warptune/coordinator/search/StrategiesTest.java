package dev.warptune.coordinator.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.space.Space;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One contract for every strategy, and what those that learn must achieve on landscapes with a known best. */
class StrategiesTest {
    private static final String TILES = """
            X: [8, 16, 24, 32, 48, 64, 96, 128]
              Y: [1, 2, 3, 4, 6, 8]
              TILE: range(1, 9)
              MODE: [plain, shared, texture, constant]
              PAD: [0, 1]
            constraints: [X * Y <= 512, PAD == 0 or MODE == 'shared']""";

    @TempDir
    Path folder;

    static List<String> names() {
        return Strategies.names();
    }

    private Space space(String parameters) throws IOException {
        Files.writeString(folder.resolve("k.c"), "void k(int *out) {}\n");
        Path file = Files.writeString(folder.resolve("k.yaml"), """
                name: k
                kernel: {source: k.c, function: k}
                arguments: [{name: out, type: int32, length: 1, output: true}]
                parameters:
                  %s
                """.formatted(parameters));
        return LocalCampaign.read(file, List.of()).campaign().instances().get(0).space();
    }

    private static Strategy strategy(String name, Space space, long seed) {
        return Strategies.required(name, "").apply(new Strategies.Setting(space, seed, false));
    }

    private static double number(Config config, String name) {
        return Double.parseDouble(String.valueOf(config.values().get(name)));
    }

    /** 1 at X=48, Y=3, TILE=5, MODE=texture, none of them a power of two. Tiles of 7 and 8 fail. */
    private static double bowl(Config config) {
        double off = Math.abs(Math.log(number(config, "X") / 48))
                + Math.abs(Math.log(number(config, "Y") / 3))
                + Math.abs(Math.log(number(config, "TILE") / 5));
        boolean texture = new Value.Word("texture").equals(config.values().get("MODE"));
        return number(config, "TILE") > 6 ? Double.NaN : (1 + off) * (texture ? 1 : 1.5);
    }

    /** Keeps up to {@code out} variants waiting, and answers a random one of them at a time. */
    private static List<Long> run(Strategy strategy, Space space, int budget, int out, ToDoubleFunction<Config> cost) {
        Random random = new Random(7);
        List<Long> asked = new ArrayList<>();
        List<Long> waiting = new ArrayList<>();
        while (asked.size() < budget && !strategy.exhausted()) {
            int wanted = Math.min(out - waiting.size(), budget - asked.size());
            List<Long> batch = strategy.ask(wanted);
            assertThat(batch.size() == wanted || strategy.exhausted())
                    .as("it keeps every worker busy")
                    .isTrue();
            asked.addAll(batch);
            waiting.addAll(batch);
            long index = waiting.remove(random.nextInt(waiting.size()));
            strategy.tell(
                    index,
                    Arrays.stream(new double[] {cost.applyAsDouble(space.config(index))})
                            .filter(Double::isFinite)
                            .findAny());
        }
        return asked;
    }

    private static double best(Space space, List<Long> asked) {
        return asked.stream()
                .map(space::config)
                .mapToDouble(StrategiesTest::bowl)
                .filter(Double::isFinite)
                .min()
                .orElseThrow();
    }

    @ParameterizedTest
    @MethodSource("names")
    void itProposesEveryVariantOnceWhateverTheResultsAndTheirOrder(String name) throws IOException {
        Space space = space("A: range(1, 13)\n  B: range(1, 13)\n  C: [x, y]\nconstraints: [A * B % 4 == 0]");
        List<ToDoubleFunction<Config>> costs =
                List.of(config -> number(config, "A") / number(config, "B"), config -> 5, config -> Double.NaN);
        for (ToDoubleFunction<Config> cost : costs) {
            // A or B a multiple of 4: 144 - 81. Both 2, 6 or 10: 9.
            assertThat(run(strategy(name, space, 1), space, 1000, 16, cost))
                    .hasSize(2 * (63 + 9))
                    .doesNotHaveDuplicates()
                    .allMatch(space::contains);
        }
    }

    @ParameterizedTest
    @MethodSource("names")
    void aSpaceOfOneVariantIsNoTrouble(String name) throws IOException {
        Space space = space("A: [3]");
        assertThat(run(strategy(name, space, 1), space, 10, 4, config -> 1)).containsExactly(0L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"random", "local", "genetic", "model", "auto"})
    void theSeedDecidesTheSearch(String name) throws IOException {
        Space space = space(TILES);
        List<Long> first = run(strategy(name, space, 1), space, 40, 4, StrategiesTest::bowl);
        assertThat(run(strategy(name, space, 1), space, 40, 4, StrategiesTest::bowl))
                .isEqualTo(first);
        assertThat(run(strategy(name, space, 2), space, 40, 4, StrategiesTest::bowl))
                .isNotEqualTo(first);
    }

    @ParameterizedTest
    @CsvSource({"model, 70, 1", "model, 110, 16", "local, 150, 1", "genetic, 250, 1"})
    void itFindsOneBestAmongNearlyTwoThousand(String name, int budget, int out) throws IOException {
        Space space = space(TILES);
        for (int seed = 0; seed < 3; seed++) {
            assertThat(best(space, run(strategy(name, space, seed), space, budget, out, StrategiesTest::bowl)))
                    .isEqualTo(1);
        }
    }

    @Test
    void theModelFindsTheBottomOfAValleyAlongAParameterWithManyValues() throws IOException {
        Space space = space("A: range(400)");
        for (int seed = 0; seed < 10; seed++) {
            assertThat(run(
                            strategy("model", space, seed),
                            space,
                            60,
                            1,
                            config -> 50 + Math.abs(number(config, "A") - 273)))
                    .contains(273L);
        }
    }

    @Test
    void theModelLearnsToKeepAwayFromFailures() throws IOException {
        Space space = space(TILES);
        List<Long> asked = run(
                strategy("model", space, 0),
                space,
                80,
                1,
                config -> number(config, "TILE") > 2 ? Double.NaN : bowl(config));
        // Of random variants, 30 of these 40 would fail.
        assertThat(asked.subList(40, 80))
                .filteredOn(index -> number(space.config(index), "TILE") > 2)
                .hasSizeLessThan(20);
    }

    @ParameterizedTest
    @ValueSource(ints = {60, 5000})
    void aWarmStartFindsTheBestSoonFromADeviceWhoseOwnBestDiffers(int known) throws IOException {
        Space space = space(TILES);
        ToDoubleFunction<Config> there = config -> bowl(config) * (number(config, "TILE") == 4 ? 0.7 : 1);
        Experience.Builder other = new Experience.Builder(space);
        for (long index : run(strategy(known < 100 ? "model" : "exhaustive", space, 5), space, known, 1, there)) {
            double time = there.applyAsDouble(space.config(index));
            other.add(space.config(index), Double.isNaN(time) ? null : time);
        }
        Strategy warm = strategy("model", space, 0);
        warm.startFrom(List.of(other.build().orElseThrow()));
        assertThat(best(space, run(warm, space, 20, 1, StrategiesTest::bowl))).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "genetic", "model"})
    void aTrillionCombinationsAreSearchedWithoutListingThem(String name) throws IOException {
        Space space = space(
                IntStream.range(0, 4)
                                .mapToObj(p -> "P" + p + ": range(1, 1001)")
                                .collect(Collectors.joining("\n  ")) + "\nconstraints: [P0 < P1]");
        ToDoubleFunction<Config> cost =
                config -> 10 + number(config, "P1") + number(config, "P2") + number(config, "P3");
        List<Long> asked = run(strategy(name, space, 0), space, 600, 8, cost);
        assertThat(asked).doesNotHaveDuplicates().allMatch(space::contains);
        // One random variant in 30,000 is as good.
        assertThat(asked.stream().map(space::config).mapToDouble(cost).min().orElseThrow())
                .isLessThan(150);
    }

    @Test
    void autoMeasuresAllOfALargeSpaceThatTheBudgetCoversAndItsBestEarly() throws IOException {
        Space space = space(TILES.replace("PAD: [0, 1]", "PAD: [0, 1]\n  IDLE: range(12)"));
        Strategy auto = Strategies.required("auto", "").apply(new Strategies.Setting(space, 0, true));
        List<Long> asked = run(auto, space, 100_000, 1, StrategiesTest::bowl);
        assertThat(new HashSet<>(asked)).hasSize(44 * 8 * 5 * 12).hasSameSizeAs(asked);
        assertThat(best(space, asked.subList(0, 200))).isEqualTo(1);
    }
}
