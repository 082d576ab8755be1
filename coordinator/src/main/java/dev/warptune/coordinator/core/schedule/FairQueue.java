package dev.warptune.coordinator.core.schedule;

import dev.warptune.coordinator.core.tune.Target;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Shares one kind's queue: the campaign with the fewest open jobs goes next, then the one that has waited longest. */
final class FairQueue {
    private final Map<String, Integer> openJobs = new HashMap<>();
    private final Map<String, Long> lastTurn = new HashMap<>();
    private int jobs;
    private long turns;
    private long latestReached;

    int jobs() {
        return jobs;
    }

    Optional<Target> nextInLine(List<Target> targets) {
        Map<String, Target> wanting = new LinkedHashMap<>();
        targets.stream()
                .filter(Target::hasWork)
                .forEach(target -> wanting.putIfAbsent(target.id().campaign(), target));
        lastTurn.keySet().retainAll(wanting.keySet());
        Optional<String> next = wanting.keySet().stream()
                .min(Comparator.<String>comparingInt(campaign -> openJobs.getOrDefault(campaign, 0))
                        .thenComparingLong(campaign -> lastTurn.getOrDefault(campaign, 0L)));
        next.ifPresent(campaign -> lastTurn.put(campaign, ++turns));
        return next.map(wanting::get);
    }

    void opened(Target target) {
        jobs++;
        openJobs.merge(target.id().campaign(), 1, Integer::sum);
    }

    void closed(Target target) {
        jobs--;
        openJobs.computeIfPresent(target.id().campaign(), (campaign, count) -> count == 1 ? null : count - 1);
    }

    void reached(long job) {
        latestReached = Math.max(latestReached, job);
    }

    /** Whether a job that was published after this one has reached a worker. */
    boolean overtook(long job) {
        return latestReached > job;
    }
}
