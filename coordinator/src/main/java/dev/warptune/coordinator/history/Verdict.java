package dev.warptune.coordinator.history;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param ties those that cannot be told from the best, the best itself left out
 * @param baseline null when it has not passed
 * @param finalists how many the final round measured; 0 before it, when the best is only the leader so far
 */
public record Verdict(Pick best, List<Pick> ties, @Nullable Pick baseline, boolean fasterThanBaseline, int finalists) {

    public boolean confirmed() {
        return finalists > 0;
    }
}
