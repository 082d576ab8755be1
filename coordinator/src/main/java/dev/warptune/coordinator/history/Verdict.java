package dev.warptune.coordinator.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.config.Config;
import dev.warptune.common.statistics.Estimate;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * @param cost of the best, under the objective; lower is better
 * @param ties those that cannot be told from the best, the best itself left out
 * @param baseline null when it has not passed
 * @param finalists how many the final round measured; 0 before it, when the best is only the leader so far
 * @param peakGbS the bandwidth of a copy on the final round's device; only for a campaign that gives its bytes
 */
public record Verdict(
        Pick best,
        Estimate cost,
        List<Pick> ties,
        @Nullable Pick baseline,
        boolean fasterThanBaseline,
        int finalists,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double peakGbS) {
    public Verdict {
        Objects.requireNonNull(best, "best");
        Objects.requireNonNull(ties, "ties");
        if (peakGbS != null && !(peakGbS > 0 && Double.isFinite(peakGbS))) {
            throw new IllegalArgumentException("peak_gb_s is a positive number");
        }
    }

    public Verdict(
            Pick best,
            Estimate cost,
            List<Pick> ties,
            @Nullable Pick baseline,
            boolean fasterThanBaseline,
            int finalists) {
        this(best, cost, ties, baseline, fasterThanBaseline, finalists, null);
    }

    public Verdict without(Set<Config> tiesStruckOff) {
        List<Pick> rest = ties.stream()
                .filter(tie -> !tiesStruckOff.contains(tie.config()))
                .toList();
        return new Verdict(best, cost, rest, baseline, fasterThanBaseline, finalists, peakGbS);
    }

    public boolean confirmed() {
        return finalists > 0;
    }
}
