package dev.warptune.coordinator.advice;

import dev.warptune.common.Internal;
import dev.warptune.common.workload.Timing;
import dev.warptune.coordinator.history.Pick;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;

/** Warns when the other state of the cache would have another winner. */
@Internal
public final class CacheChoice {
    /** The other state is timed with few samples, so a lead must be above this share and this time. */
    private static final double LEAST_LEAD = 1.03;

    private static final double LEAST_LEAD_US = 0.25;

    private CacheChoice() {}

    public static Optional<String> warning(Timing.Cache measured, Pick best, List<Pick> finalists) {
        OptionalDouble ofBest = otherUs(best);
        return finalists.stream()
                .filter(pick -> otherUs(pick).isPresent())
                .min(Comparator.comparingDouble(pick -> otherUs(pick).orElseThrow()))
                .filter(rival -> ofBest.isPresent()
                        && ofBest.getAsDouble() > otherUs(rival).orElseThrow() * LEAST_LEAD + LEAST_LEAD_US)
                .map(rival -> String.format(
                        Locale.ROOT,
                        "with a %1$s cache, %2$s would win: it takes %3$.2f us there, and the best %4$.2f us. A warm cache fits a CUDA graph or loop whose arrays stay in L2; a cold one fits arrays that other work evicts, such as a large model's weights. For %1$s, set timing: {cache: %1$s}",
                        measured == Timing.Cache.COLD ? "warm" : "cold",
                        rival.config(),
                        otherUs(rival).orElseThrow(),
                        ofBest.getAsDouble()));
    }

    private static OptionalDouble otherUs(Pick pick) {
        Double time = pick.timings() == null ? null : pick.timings().otherCacheUs();
        return time == null ? OptionalDouble.empty() : OptionalDouble.of(time);
    }
}
