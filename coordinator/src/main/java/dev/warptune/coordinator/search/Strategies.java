package dev.warptune.coordinator.search;

import dev.warptune.common.space.Space;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** The one place where a strategy gets its name. */
public final class Strategies {
    private static final SortedMap<String, Function<Setting, Strategy>> NAMED = new TreeMap<>(Map.of(
            "auto", setting -> setting.affordable() ? exhaustive(setting) : random(setting),
            "exhaustive", Strategies::exhaustive,
            "random", Strategies::random));

    private Strategies() {}

    /** @param affordable whether the budget is known to cover the whole space */
    public record Setting(Space space, long seed, boolean affordable) {}

    public static Optional<Function<Setting, Strategy>> named(String name) {
        return Optional.ofNullable(NAMED.get(name));
    }

    /** These variants and no others. */
    public static Strategy only(List<Long> indices) {
        return new FixedOrder(indices.stream().mapToLong(Long::longValue).iterator());
    }

    public static List<String> names() {
        return List.copyOf(NAMED.keySet());
    }

    private static Strategy exhaustive(Setting setting) {
        return new FixedOrder(setting.space().all());
    }

    private static Strategy random(Setting setting) {
        return new FixedOrder(setting.space().shuffled(setting.seed()));
    }
}
