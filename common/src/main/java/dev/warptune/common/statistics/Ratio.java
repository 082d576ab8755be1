package dev.warptune.common.statistics;

import dev.warptune.common.Internal;
import java.util.List;

/** One contender's cost as a multiple of another's, with a 95% interval. Drift that both share cancels. */
@Internal
public record Ratio(double value, double low, double high) {
    /** Both have equally many positive samples, where sample i of each was taken in round i. */
    public static Ratio of(List<Double> contender, List<Double> standard) {
        if (contender.size() != standard.size()) {
            throw new IllegalArgumentException(
                    "expected equally many samples, not " + contender.size() + " and " + standard.size());
        }
        Gap gap = Gap.between(Series.of(contender), Series.of(standard));
        return new Ratio(
                Math.exp(gap.mean()), Math.exp(gap.mean() - gap.halfWidth()), Math.exp(gap.mean() + gap.halfWidth()));
    }
}
