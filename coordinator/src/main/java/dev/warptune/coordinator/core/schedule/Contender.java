package dev.warptune.coordinator.core.schedule;

import dev.warptune.coordinator.core.tune.Batch;
import dev.warptune.coordinator.core.tune.Demand;
import dev.warptune.coordinator.core.tune.Target;
import java.util.List;
import java.util.Optional;

/**
 * A campaign that runs on one kind of device.
 *
 * @param targets its sizes on that kind, in order
 */
public record Contender(String id, String name, int priority, List<Target> targets) {
    /** Each size that is being searched keeps its arrays on the device, and a later size learns from more of them. */
    private static final int MOST_SIZES_AT_ONCE = 3;

    /** The variants of one job, and their target. */
    record Offer(Target target, Batch batch) {}

    boolean hasWork() {
        return targets.stream().anyMatch(Target::hasWork);
    }

    /** Empty while the campaign waits for results, or for a strategy. */
    Optional<Offer> next(Demand demand) {
        long sizes = targets.stream()
                .filter(Target::hasWork)
                .limit(MOST_SIZES_AT_ONCE)
                .takeWhile(Target::letsLaterSizesPass)
                .count();
        Demand ofEach = demand.amongSizes((int) Math.max(1, sizes));
        int waiting = 0;
        for (Target target : targets) {
            if (target.hasWork()) {
                Batch batch = target.next(ofEach);
                if (!batch.candidates().isEmpty()) {
                    return Optional.of(new Offer(target, batch));
                } else if (!target.letsLaterSizesPass() || ++waiting == MOST_SIZES_AT_ONCE) {
                    break;
                }
            }
        }
        return Optional.empty();
    }
}
