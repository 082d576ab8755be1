package dev.warptune.coordinator.core.schedule;

import dev.warptune.common.message.Job;
import dev.warptune.coordinator.core.Effect;
import dev.warptune.coordinator.core.tune.Batch;
import dev.warptune.coordinator.core.tune.Target;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A job that is not answered yet. Kafka redelivers a job if its worker dies while holding the job's lock. This class
 * detects the other losses: a job that outlasts its lock, a lost report, a record that the broker lost.
 */
public final class OpenJob {
    /** How long a job may go unmentioned in its worker's heartbeats and reports. */
    private static final Duration SILENCE = Duration.ofSeconds(15);

    /** How long a job may take to reach a worker. Longer than Kafka's lock, so that Kafka redelivers first. */
    private static final Duration ABSENCE = Duration.ofSeconds(20);

    private final long number;
    private final Target target;
    private Batch batch;
    private boolean published;
    private boolean started;
    private @Nullable String holder;
    private @Nullable Duration since;

    OpenJob(long number, Target target, Batch batch) {
        this.number = number;
        this.target = target;
        this.batch = batch;
    }

    long number() {
        return number;
    }

    Target target() {
        return target;
    }

    public Batch batch() {
        return batch;
    }

    Batch unanswered() {
        return batch.with(target.unanswered(batch));
    }

    Effect.Publish publish() {
        batch = unanswered();
        published = true;
        return new Effect.Publish(target.kind(), target.job(number, batch));
    }

    boolean queued() {
        return published && holder == null;
    }

    @Nullable
    String holder() {
        return holder;
    }

    void heldBy(String worker, Duration now) {
        holder = worker;
        since = now;
    }

    public void started() {
        started = true;
    }

    /** Whether a lost worker counts against this job. Except in ordinary screening, the job must have started. */
    boolean suspect() {
        return started || batch.purpose() == Job.Purpose.SCREEN;
    }

    /** @param passedOver whether a later job has reached a worker, or a worker finds the queue empty */
    boolean overdue(boolean passedOver, Duration now) {
        if (queued() && !passedOver) {
            since = null;
        } else if (queued() && since == null) {
            since = now;
        }
        return since != null && now.minus(since).compareTo(holder == null ? ABSENCE : SILENCE) > 0;
    }
}
