package dev.warptune.coordinator.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.coordinator.query.compare.SetCover;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SetCoverTest {
    private static Map<Long, double[]> costs(long seed, int configs, int places, double spread) {
        Random random = new Random(seed);
        Map<Long, double[]> costs = new LinkedHashMap<>();
        for (int config = 0; config < configs; config++) {
            costs.put((long) config, random.doubles(places, 0, spread).toArray());
        }
        IntStream.range(0, places)
                .forEach(place -> costs.getOrDefault((long) place % configs, new double[places])[place] = 1);
        return costs;
    }

    private static double total(Map<Long, double[]> costs, List<Long> keys, int places) {
        return IntStream.range(0, places)
                .mapToDouble(place -> keys.stream()
                        .map(costs::get)
                        .mapToDouble(row -> row[place])
                        .filter(cost -> cost <= 1)
                        .min()
                        .orElse(Double.POSITIVE_INFINITY))
                .sum();
    }

    @Test
    void ofTheSmallestCoversItFindsTheCheapest() {
        for (int seed = 0; seed < 30; seed++) {
            Map<Long, double[]> costs = costs(seed, 8, 9, 3);
            List<Long> found = new SetCover(costs, 1).leastTotal();
            double least = total(costs, found, 9);

            assertThat(least).isFinite();
            assertThat(IntStream.range(1, 1 << 8)
                            .mapToObj(set -> LongStream.range(0, 8)
                                    .filter(key -> (set >> key & 1) == 1)
                                    .boxed()
                                    .toList())
                            .filter(keys -> keys.size() <= found.size() && Double.isFinite(total(costs, keys, 9))))
                    .allMatch(keys -> keys.size() == found.size() && total(costs, keys, 9) >= least - 1e-6);
        }
    }

    @Test
    void aSearchThatGivesUpSaysSoAndStillServesEveryPlace() {
        Map<Long, double[]> costs = costs(1, 200, 150, 20);
        SetCover cover = new SetCover(costs, 1);

        assertThat(cover.exact()).isFalse();
        assertThat(total(costs, cover.leastTotal(), 150)).isFinite();
    }
}
