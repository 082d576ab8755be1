package dev.warptune.coordinator.query;

import dev.warptune.common.Internal;
import dev.warptune.common.problem.Problem;

/**
 * How the sizes of an answer's architecture share configs.
 *
 * @param percent the slowdown that was allowed
 * @param configs how many serve all the tuned sizes
 * @param fewest false if there were too many ways to try them all, so that fewer might do
 */
@Internal
public record Within(double percent, int configs, boolean fewest) {
    /** @throws Problem unless a user may ask for it */
    public static void requirePercent(double percent) {
        if (!(percent >= 0 && Double.isFinite(percent))) {
            throw Problem.badInput("within is a percentage of 0 or more, not " + percent);
        }
    }
}
