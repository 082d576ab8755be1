package dev.warptune.coordinator.history;

import dev.warptune.common.config.Config;
import dev.warptune.common.statistics.Estimate;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * @param cost of the best, under the objective; lower is better
 * @param ties those that cannot be told from the best, the best itself left out
 * @param baseline null when it has not passed
 * @param finalists how many the final round measured; 0 before it, when the best is only the leader so far
 */
public record Verdict(
        Pick best, Estimate cost, List<Pick> ties, @Nullable Pick baseline, boolean fasterThanBaseline, int finalists) {

    public Verdict without(Set<Config> tiesStruckOff) {
        List<Pick> rest = ties.stream()
                .filter(tie -> !tiesStruckOff.contains(tie.config()))
                .toList();
        return new Verdict(best, cost, rest, baseline, fasterThanBaseline, finalists);
    }

    public boolean confirmed() {
        return finalists > 0;
    }
}
