package dev.warptune.coordinator.search;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.space.Parameter;
import dev.warptune.common.space.Space;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How variants of the same kernel did on one other device, or at one other size.
 *
 * @param speeds by index in the present space, though perhaps outside its constraints: 1 / cost, or 0 for a failure
 */
public record Experience(Map<Long, Double> speeds) {
    /** Keeps a config only if this space has all its values. A parameter missing from it takes its first value. */
    public static final class Builder {
        private final Space space;
        private final List<Map<Value, Integer>> digits = new ArrayList<>();
        private final Map<Long, Double> speeds = new TreeMap<>();

        public Builder(Space space) {
            this.space = space;
            for (Parameter parameter : space.parameters()) {
                Map<Value, Integer> places = new HashMap<>();
                parameter.values().forEach(value -> places.put(value, places.size()));
                digits.add(places);
            }
        }

        /** @param cost a time or another objective's; null for a failure */
        public void add(Config config, @Nullable Double cost) {
            long index = 0;
            for (int p = 0; p < digits.size(); p++) {
                Value value = config.values().get(space.parameters().get(p).name());
                int digit = value == null || digits.get(p).size() == 1
                        ? 0
                        : digits.get(p).getOrDefault(value, -1);
                if (digit < 0) {
                    return;
                }
                index = space.withDigit(index, p, digit);
            }
            speeds.merge(index, cost == null ? 0 : 1 / cost, Math::max);
        }

        /** Empty unless the results distinguish some variants from others. */
        public Optional<Experience> build() {
            return Optional.of(new Experience(speeds))
                    .filter(built ->
                            speeds.values().stream().distinct().limit(2).count() == 2);
        }
    }

    /** The variants that passed, the fastest first. */
    Stream<Long> ranked() {
        return speeds.entrySet().stream()
                .filter(entry -> entry.getValue() > 0)
                .sorted(Map.Entry.<Long, Double>comparingByValue().reversed())
                .map(Map.Entry::getKey);
    }
}
