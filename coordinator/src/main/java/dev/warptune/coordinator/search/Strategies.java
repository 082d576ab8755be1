package dev.warptune.coordinator.search;

import dev.warptune.common.problem.Problem;
import dev.warptune.common.space.Space;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one place where a strategy gets its name. */
public final class Strategies {
    /** Up to this many variants, measuring all is cheap enough that their order does not matter. */
    private static final long CHEAP = 20_000;

    /** A space with more variants than this is too large to measure in full. */
    private static final long ENDLESS = 10_000_000;

    private static final int GUIDED_FIRST = 500;

    private static final SortedMap<String, Function<Setting, Strategy>> NAMED = new TreeMap<>(Map.of(
            "auto",
            Strategies::auto,
            "exhaustive",
            Strategies::exhaustive,
            "random",
            setting -> new FixedOrder(new SearchState(setting).shuffled()),
            "local",
            setting -> new LocalSearch(new SearchState(setting)),
            "genetic",
            setting -> new Genetic(new SearchState(setting)),
            "model",
            Strategies::model));

    private Strategies() {}

    /**
     * @param affordable whether the budget is known to cover the whole space
     * @param only the variants, if they come as a list (as in a recording) and not from constraints
     */
    public record Setting(
            Space space,
            long seed,
            boolean affordable,
            @Nullable SortedSet<Long> only) {
        public Setting(Space space, long seed, boolean affordable) {
            this(space, seed, affordable, null);
        }
    }

    public static Optional<Function<Setting, Strategy>> named(String name) {
        return Optional.ofNullable(NAMED.get(name));
    }

    /** A strategy that proposes exactly these variants. */
    public static Strategy only(List<Long> indices) {
        return new FixedOrder(indices.stream().mapToLong(Long::longValue).iterator());
    }

    /** @param place where the name is written, to start a message; may be empty */
    public static Function<Setting, Strategy> required(String name, String place) {
        return named(name)
                .orElseThrow(() -> Problem.badInput(
                        place + "there is no strategy '" + name + "'; choose from " + String.join(", ", names())));
    }

    public static List<String> names() {
        return List.copyOf(NAMED.keySet());
    }

    private static Strategy auto(Setting setting) {
        long variants = setting.affordable() ? new SearchState(setting).count() : Long.MAX_VALUE;
        if (variants <= CHEAP) {
            return exhaustive(setting);
        }
        return variants > ENDLESS
                ? model(setting)
                : new TwoPhaseStrategy(model(setting), GUIDED_FIRST, exhaustive(setting));
    }

    private static Strategy exhaustive(Setting setting) {
        return new FixedOrder(new SearchState(setting).all());
    }

    private static Strategy model(Setting setting) {
        return new ModelSearch(new SearchState(setting));
    }
}
