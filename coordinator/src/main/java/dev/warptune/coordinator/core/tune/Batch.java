package dev.warptune.coordinator.core.tune;

import dev.warptune.common.message.Job;
import java.util.List;

/**
 * The variants of one job.
 *
 * @param losses how many workers vanished while they held these variants
 */
public record Batch(Job.Purpose purpose, List<Candidate> candidates, int losses) {
    /** False for a final round and its checks, which are never split into several jobs. */
    public boolean screens() {
        return purpose == Job.Purpose.SCREEN || purpose == Job.Purpose.ISOLATE;
    }

    public Batch with(List<Candidate> remaining) {
        return new Batch(purpose, remaining, losses);
    }
}
