package dev.warptune.cli.answers;

import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.query.Best;
import dev.warptune.coordinator.query.Comparison;
import dev.warptune.coordinator.query.Drift;
import dev.warptune.coordinator.query.Holding;
import dev.warptune.coordinator.query.Selection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds the queries that span devices, sizes and runs. */
public interface FleetAnswers extends Answers {
    /** Never falls back to another device or size. */
    @Override
    default Best best(String name, Selection selection) {
        return best(name, selection, true);
    }

    Best best(String name, Selection selection, boolean exact);

    /** @param withinPercent the slowdown that a size accepts in order to share a config with others; null for none */
    default Best best(String name, Selection selection, boolean exact, @Nullable Double withinPercent) {
        return requireShared(List.of(best(name, selection, exact)), withinPercent)
                .get(0);
    }

    /** The config to use for each architecture and size. */
    List<Best> choices(String name, Selection selection);

    default List<Best> choices(String name, Selection selection, @Nullable Double withinPercent) {
        return requireShared(choices(name, selection), withinPercent);
    }

    /** A coordinator or an implementation from the first release ignores the percentage, and gives the winners. */
    static List<Best> requireShared(List<Best> answers, @Nullable Double withinPercent) {
        if (withinPercent != null && answers.stream().anyMatch(best -> best.within() == null)) {
            throw Problem.environment("the coordinator is of a release that has no --within; upgrade it");
        }
        return answers;
    }

    List<String> names();

    /** @param name null for every campaign */
    List<Holding> holdings(@Nullable String name);

    Comparison compare(String name, Comparison.Question question);

    /** @param before null for the run that precedes the newest run of {@code after} */
    Drift drift(@Nullable String before, String after, Selection selection, double tolerancePercent);

    /** One HTML page. */
    byte[] report(String name);
}
