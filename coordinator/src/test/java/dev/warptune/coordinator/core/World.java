package dev.warptune.coordinator.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.content.Hash;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.Heartbeat;
import dev.warptune.common.message.Job;
import dev.warptune.common.message.Signed;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.Remembered;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.State;
import dev.warptune.coordinator.history.TargetId;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.history.Verdict;
import dev.warptune.coordinator.query.Queries;
import dev.warptune.coordinator.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** The real core with a fake clock, disk and Kafka. One seed decides everything that goes wrong. */
final class World {
    static final Duration STEP = Duration.ofMillis(500);

    final Random random;
    final List<FakeWorker> workers = new ArrayList<>();
    final Map<TargetId, SortedMap<Long, Result>> results = new HashMap<>();
    final List<Job> published = new ArrayList<>();

    /** How often a result was written for a variant that had one, the final round apart. */
    int overwrites;

    /** The chance that a message is lost; that it is repeated; that it is late; and, over ten, that the coordinator dies. */
    double trouble;

    int steps;
    int mostOpenJobs;

    private final Map<String, Plan> plans = new HashMap<>();
    final Map<String, CampaignRecord> records = new LinkedHashMap<>();
    final Map<Hash, Remembered> remembered = new HashMap<>();
    private final Map<DeviceKind, List<Delivery>> queues = new HashMap<>();
    private final SortedMap<Integer, List<Signed>> reportsDue = new TreeMap<>();
    private Core core = new Core(0);
    private int starts;

    record Delivery(Job job, boolean again) {}

    World(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    FakeWorker hire(DeviceKind kind, FakeWorker.Behaviour behaviour) {
        FakeWorker worker = new FakeWorker(this, "card" + workers.size(), kind, behaviour);
        workers.add(worker);
        return worker;
    }

    String submit(Plan plan) {
        String id = "campaign" + plans.size();
        plans.put(id, plan);
        write(core.handle(new Event.Opened(plan, plan.begin(id, false, Instant.EPOCH))));
        return id;
    }

    void cancel(String id) {
        write(core.handle(new Event.Cancelled(id)));
    }

    /** Copies what it has stored into a real store. */
    Queries queries(Store store) {
        Store.Changes changes = store.change();
        results.forEach((target, rows) -> rows.values().forEach(row -> changes.keep(target, row)));
        changes.commit();
        return new Queries(store, () -> List.copyOf(records.values()));
    }

    /** As stored. */
    CampaignRecord campaign(String id) {
        return Objects.requireNonNull(records.get(id));
    }

    TargetRecord target(String id) {
        return campaign(id).targets().get(0);
    }

    Verdict verdict(String id) {
        return Objects.requireNonNull(target(id).verdict());
    }

    SortedMap<Long, Result> resultsOf(String id, int place) {
        return results.getOrDefault(new TargetId(id, place), new TreeMap<>());
    }

    CampaignRecord runToEnd(String id) {
        for (int deadline = steps + 10_000; campaign(id).state() == State.RUNNING; step()) {
            assertThat(steps).as("steps until %s ends", id).isLessThan(deadline);
        }
        return campaign(id);
    }

    void run(Duration time) {
        for (long left = time.dividedBy(STEP); left > 0; left--) {
            step();
        }
    }

    void step() {
        steps++;
        workers.forEach(FakeWorker::step);
        Objects.requireNonNullElse(reportsDue.remove(steps), List.<Signed>of())
                .forEach(signed -> handle(new Event.Reported(signed)));
        boolean busy = handle(new Event.Tick(STEP));
        while (busy) {
            busy = handle(new Event.Tick(Duration.ZERO));
        }
        mostOpenJobs = Math.max(mostOpenJobs, core.openJobs());
    }

    boolean unlucky(double share) {
        return random.nextDouble() < trouble * share;
    }

    /** Gives the jobs that the worker is to abandon. */
    List<Job.Id> heartbeat(Heartbeat heartbeat) {
        if (unlucky(1)) {
            return List.of();
        }
        handle(new Event.Heard(heartbeat));
        return heartbeat.holding().stream().filter(job -> !core.wanted(job)).toList();
    }

    void sendBack(Job job) {
        handle(new Event.Returned(job.id()));
    }

    void report(Signed signed) {
        for (int copies = copies(); copies > 0; copies--) {
            int due = steps + (unlucky(1) ? random.nextInt(80) : 0);
            reportsDue.computeIfAbsent(due, none -> new ArrayList<>()).add(signed);
        }
    }

    Optional<Delivery> take(DeviceKind kind) {
        List<Delivery> queue = queue(kind);
        return queue.isEmpty()
                ? Optional.empty()
                : Optional.of(queue.remove(unlucky(1) ? random.nextInt(queue.size()) : 0));
    }

    List<Delivery> queue(DeviceKind kind) {
        return queues.computeIfAbsent(kind, none -> new ArrayList<>());
    }

    /** As after kill -9: all that is left is what was stored. */
    void restart() {
        core = new Core(++starts * 1_000_000L);
        for (CampaignRecord record : List.copyOf(records.values())) {
            if (record.state() == State.RUNNING) {
                write(core.handle(new Event.Opened(Objects.requireNonNull(plans.get(record.id())), record)));
                for (int place = 0; place < record.targets().size(); place++) {
                    TargetId target = new TargetId(record.id(), place);
                    resultsOf(record.id(), place)
                            .values()
                            .forEach(result -> write(core.handle(new Event.Restored(target, result))));
                }
            }
        }
        if (random.nextBoolean()) {
            queues.clear();
            reportsDue.clear();
        }
    }

    /** The coordinator may die before its effects are stored, or between storing and publishing. */
    private boolean handle(Event event) {
        List<Effect> effects = core.handle(event);
        boolean dies = !effects.isEmpty() && unlucky(0.1);
        if (!dies || random.nextBoolean()) {
            write(effects);
        }
        if (dies) {
            restart();
            return false;
        }
        Core asking = core;
        for (Effect effect : effects) {
            if (effect instanceof Effect.Publish publish && core.equals(asking)) {
                published.add(publish.job());
                queue(publish.kind()).addAll(Collections.nCopies(copies(), new Delivery(publish.job(), false)));
            } else if (effect instanceof Effect.Recall recall && core.equals(asking)) {
                Map<Hash, Remembered> found = new HashMap<>();
                recall.keys()
                        .forEach(key ->
                                Optional.ofNullable(remembered.get(key)).ifPresent(known -> found.put(key, known)));
                handle(new Event.Recalled(recall.job(), found));
            } else if (effect instanceof Effect.Consult consult && core.equals(asking)) {
                handle(Precedents.answer(
                        consult,
                        List.copyOf(records.values()),
                        (target, each) -> resultsOf(target.campaign(), target.place())
                                .values()
                                .forEach(each)));
            }
        }
        return !effects.isEmpty();
    }

    private void write(List<Effect> effects) {
        for (Effect effect : effects) {
            if (effect instanceof Effect.Save save) {
                records.put(save.campaign().id(), save.campaign());
            } else if (effect instanceof Effect.Remember remember) {
                remembered.put(remember.key(), remember.outcome());
            } else if (effect instanceof Effect.Keep keep) {
                Result before = results.computeIfAbsent(keep.target(), none -> new TreeMap<>())
                        .put(keep.result().index(), keep.result());
                overwrites += before != null && keep.result().finalUs() == null ? 1 : 0;
            }
        }
    }

    private int copies() {
        return unlucky(1) ? 0 : unlucky(1) ? 2 : 1;
    }
}
