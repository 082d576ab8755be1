package dev.warptune.coordinator.core.schedule;

import dev.warptune.common.content.Hash;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.Job;
import dev.warptune.coordinator.core.Effect;
import dev.warptune.coordinator.core.tune.Batch;
import dev.warptune.coordinator.core.tune.Candidate;
import dev.warptune.coordinator.core.tune.JobSize;
import dev.warptune.coordinator.core.tune.Target;
import dev.warptune.coordinator.history.Remembered;
import dev.warptune.coordinator.history.TargetId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps each kind's queue supplied, shares it among campaigns, and has lost jobs redone. */
public final class Dispatcher {
    /** After this many lost workers, a job's variants are tried one at a time. */
    private static final int LOSSES_TO_ISOLATE = 2;

    /** After this many lost workers, an isolated variant counts as crashed, and a final round or checks are dropped. */
    private static final int LOSSES_TO_CONDEMN = 4;

    private final Consumer<Effect> effects;
    private final long firstNumber;
    private final SortedMap<Long, OpenJob> open = new TreeMap<>();
    private final Map<DeviceKind, FairQueue> shares = new HashMap<>();
    private long nextNumber;

    public Dispatcher(long firstNumber, Consumer<Effect> effects) {
        this.firstNumber = firstNumber;
        this.effects = effects;
        nextNumber = firstNumber;
    }

    public int openJobs() {
        return open.size();
    }

    public @Nullable OpenJob find(Job.Id id) {
        OpenJob job = open.get(id.number());
        return job != null && job.target().id().equals(new TargetId(id.campaign(), id.target())) ? job : null;
    }

    public boolean fromBeforeRestart(Job.Id id) {
        return id.number() < firstNumber;
    }

    /** @param targets all targets of this kind, those of older campaigns first */
    public void supply(DeviceKind kind, Fleet.Capacity capacity, List<Target> targets) {
        FairQueue share = share(kind);
        List<Target> wanting = new ArrayList<>(targets);
        while (share.jobs() < capacity.window()) {
            Optional<Target> chosen = share.nextInLine(wanting);
            if (chosen.isEmpty()) {
                return;
            }
            Target target = chosen.get();
            Batch batch = target.next(capacity.workers());
            if (batch.candidates().isEmpty()) {
                // This target waits for results. The campaign's later sizes wait too, to warm-start from them.
                wanting.removeIf(
                        other -> other.id().campaign().equals(target.id().campaign()));
            } else {
                OpenJob job = add(target, batch);
                List<Hash> keys =
                        batch.candidates().stream().map(Candidate::key).toList();
                effects.accept(target.fresh() ? job.publish() : new Effect.Recall(job.number(), keys));
            }
        }
    }

    public void recalled(long number, Map<Hash, Remembered> found) {
        OpenJob job = open.get(number);
        if (job != null) {
            job.target().recalled(job.batch(), found);
            close(job);
            Batch rest = job.unanswered();
            List<Candidate> missing = rest.candidates();
            JobSize size = job.target().jobSize();
            if (rest.purpose() != Job.Purpose.CHECK) {
                size.recalled(job.batch().candidates().size(), missing.size());
            }
            int most = rest.screens() ? size.next(Long.MAX_VALUE, 1) : missing.size();
            for (int from = 0; from < missing.size(); from += most) {
                List<Candidate> part = List.copyOf(missing.subList(from, Math.min(missing.size(), from + most)));
                effects.accept(add(job.target(), rest.with(part)).publish());
            }
        }
    }

    public void heldBy(OpenJob job, String worker, Duration now) {
        job.heldBy(worker, now);
        share(job.target().kind()).reached(job.number());
    }

    public boolean closeIfAnswered(OpenJob job) {
        boolean answered = job.unanswered().candidates().isEmpty();
        if (answered) {
            close(job);
        }
        return answered;
    }

    /** Publishes the unanswered variants of a job as a new job. */
    public void redo(OpenJob job, boolean workerVanished) {
        close(job);
        Target target = job.target();
        Batch rest = job.unanswered();
        if (rest.candidates().isEmpty()) {
            return;
        }
        int losses = rest.losses() + (workerVanished && job.suspect() ? 1 : 0);
        if (rest.purpose() == Job.Purpose.SCREEN && losses >= LOSSES_TO_ISOLATE) {
            for (Candidate candidate : rest.candidates()) {
                effects.accept(add(target, new Batch(Job.Purpose.ISOLATE, List.of(candidate), losses))
                        .publish());
            }
        } else if (losses < LOSSES_TO_CONDEMN) {
            effects.accept(add(target, new Batch(rest.purpose(), rest.candidates(), losses))
                    .publish());
        } else if (rest.purpose() == Job.Purpose.FINAL) {
            target.giveUpFinalRound(losses + " workers were lost during the final round");
        } else if (rest.purpose() == Job.Purpose.CHECK) {
            target.giveUpChecks(
                    losses + " workers were lost during the checks, or are of a release that cannot make them");
        } else {
            target.condemn(
                    rest.candidates().get(0),
                    "it took down " + losses + " workers, the last two while nothing else ran on them");
        }
    }

    /** Retries a few times: a worker of an earlier release cannot read a job of checks, but another worker may. */
    public void returned(OpenJob job) {
        job.started();
        redo(job, true);
    }

    public void queueOpened(DeviceKind kind) {
        List.copyOf(open.values()).stream()
                .filter(job -> job.queued() && job.target().kind().equals(kind))
                .forEach(job -> redo(job, false));
    }

    public void withdraw(String campaign) {
        List.copyOf(open.values()).stream()
                .filter(job -> job.target().id().campaign().equals(campaign))
                .forEach(this::close);
    }

    /** Closes jobs that other jobs answered, redoes overdue jobs, and charges elapsed time to the active targets. */
    public void sweep(Fleet fleet, Duration now, Duration sinceLast) {
        Set<Target> atWork = new LinkedHashSet<>();
        for (OpenJob job : List.copyOf(open.values())) {
            DeviceKind kind = job.target().kind();
            Fleet.Capacity capacity = fleet.capacities(now).getOrDefault(kind, Fleet.Capacity.NONE);
            if (closeIfAnswered(job)) {
                continue;
            }
            if (capacity.connected()) {
                atWork.add(job.target());
            }
            if (job.overdue(capacity.idle() || share(kind).overtook(job.number()), now)) {
                String holder = job.holder();
                redo(job, holder != null && fleet.vanished(holder, now));
            }
        }
        atWork.forEach(target -> target.spend(sinceLast));
    }

    private OpenJob add(Target target, Batch batch) {
        OpenJob job = new OpenJob(nextNumber++, target, batch);
        open.put(job.number(), job);
        share(target.kind()).opened(target);
        return job;
    }

    private void close(OpenJob job) {
        open.remove(job.number());
        share(job.target().kind()).closed(job.target());
    }

    private FairQueue share(DeviceKind kind) {
        return shares.computeIfAbsent(kind, absent -> new FairQueue());
    }
}
