package dev.warptune.coordinator.engine;

import dev.warptune.common.content.Hash;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.Job;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.thread.Threads;
import dev.warptune.coordinator.core.Core;
import dev.warptune.coordinator.core.Effect;
import dev.warptune.coordinator.core.Event;
import dev.warptune.coordinator.core.Precedents;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.Remembered;
import dev.warptune.coordinator.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Feeds events to the core one at a time and carries out their effects, the store's first. */
final class Engine implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(100);

    private final Core core = new Core(System.currentTimeMillis() * 1000);
    private final Store store;
    private final BiConsumer<DeviceKind, Job> publisher;
    private final Consumer<RuntimeException> fatal;

    /** Fair, so that a campaign that reuses a million results does not keep heartbeats waiting. */
    private final ReentrantLock lock = new ReentrantLock(true);

    private final Semaphore wake = new Semaphore(0);
    private final LongAdder resultsStored = new LongAdder();
    private final LongAdder jobsPublished = new LongAdder();
    private final Thread ticker;
    private volatile @Nullable RuntimeException stopped;

    /** @param fatal hears why the engine stopped, when the core may be ahead of the store */
    Engine(Store store, BiConsumer<DeviceKind, Job> publisher, Consumer<RuntimeException> fatal) {
        this.store = store;
        this.publisher = publisher;
        this.fatal = fatal;
        ticker = Threads.start("ticks", this::tick);
    }

    /** No other thread's event comes between those that the action hands over. */
    <T> T exclusively(Function<Core, T> action) {
        lock.lock();
        try {
            RuntimeException cause = stopped;
            if (cause != null) {
                throw cause;
            }
            return action.apply(core);
        } finally {
            lock.unlock();
        }
    }

    /** Returns once all that follows from the events is stored. Work that they make room for is handed out at once. */
    void handle(List<? extends Event> events) {
        if (apply(events) || events.stream().anyMatch(Event.Reported.class::isInstance)) {
            wake.release();
        }
    }

    /** The oldest first, and those that run as they stand this instant. */
    List<CampaignRecord> campaigns() {
        Map<String, CampaignRecord> all = new LinkedHashMap<>();
        store.campaigns().forEach(record -> all.put(record.id(), record));
        exclusively(Core::running).forEach(record -> all.put(record.id(), record));
        return List.copyOf(all.values());
    }

    long resultsStored() {
        return resultsStored.sum();
    }

    long jobsPublished() {
        return jobsPublished.sum();
    }

    private void tick() throws InterruptedException {
        long last = System.nanoTime();
        while (stopped == null) {
            if (wake.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
                wake.drainPermits();
            }
            long now = System.nanoTime();
            try {
                handle(List.of(new Event.Tick(Duration.ofNanos(now - last))));
            } catch (RuntimeException reported) {
                return;
            }
            last = now;
        }
    }

    private boolean apply(List<? extends Event> events) {
        return exclusively(held -> {
            try {
                boolean any = false;
                for (List<? extends Event> next = events; !next.isEmpty(); ) {
                    List<Effect> effects = new ArrayList<>();
                    next.forEach(event -> effects.addAll(held.handle(event)));
                    any |= !effects.isEmpty();
                    write(effects);
                    next = perform(effects);
                }
                return any;
            } catch (RuntimeException e) {
                stopped = e;
                fatal.accept(e);
                throw e;
            }
        });
    }

    private void write(List<Effect> effects) {
        Store.Changes changes = store.change();
        long results = 0;
        for (Effect effect : effects) {
            if (effect instanceof Effect.Keep keep) {
                changes.keep(keep.target(), keep.result());
                results += keep.result().finalUs() == null ? 1 : 0;
            } else if (effect instanceof Effect.KeepCode keep) {
                changes.keep(keep.code());
            } else if (effect instanceof Effect.Remember remember) {
                changes.remember(remember.key(), remember.outcome());
            } else if (effect instanceof Effect.Save save) {
                changes.save(save.campaign());
            }
        }
        changes.commit();
        resultsStored.add(results);
    }

    private List<Event> perform(List<Effect> effects) {
        List<Event> answers = new ArrayList<>();
        for (Effect effect : effects) {
            if (effect instanceof Effect.Publish publish) {
                publisher.accept(publish.kind(), publish.job());
                jobsPublished.increment();
            } else if (effect instanceof Effect.Recall recall) {
                Map<Hash, Remembered> found = new HashMap<>();
                recall.keys().forEach(key -> store.recall(key).ifPresent(outcome -> found.put(key, outcome)));
                answers.add(new Event.Recalled(recall.job(), found));
            } else if (effect instanceof Effect.Consult consult) {
                answers.add(Precedents.answer(consult, campaigns(), store::results));
            }
        }
        return answers;
    }

    @Override
    public void close() {
        lock.lock();
        try {
            stopped = Problem.environment("the coordinator is stopping");
        } finally {
            lock.unlock();
        }
        ticker.interrupt();
    }
}
