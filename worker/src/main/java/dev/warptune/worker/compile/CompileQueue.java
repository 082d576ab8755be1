package dev.warptune.worker.compile;

import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.SourceTree;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The units that wait for a compiler, and the results of those that are done. */
final class CompileQueue {
    /** Past this total size, the least recently used results are dropped. */
    private static final long KEPT_BYTES = 64 << 20;
    /** How far down the queue to look for units to bundle together. */
    private static final int SEARCHED = 256;

    /** How soon new compile-only workers are noticed. */
    private static final Duration LOOK_AGAIN = Duration.ofMillis(100);

    private final int compilers;
    private final Map<CompileUnit, Task> tasks = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<Urgency, Set<Task>> queues = new EnumMap<>(Urgency.class);
    private final Map<SourceTree, BundleSize> bundleSizes = new HashMap<>();
    /** By compiler, how many requests are with compile-only workers. */
    private final Map<Compiler, Integer> away = new HashMap<>();

    private long keptBytes;
    private int busy;
    private long busySince;
    private long busyNanos;

    static final class Task {
        final CompileUnit unit;
        final CompletableFuture<Compiled> result = new CompletableFuture<>();
        final AtomicBoolean uncountedCompile = new AtomicBoolean();
        private @Nullable Urgency queued;
        private boolean sentAway;
        private int orders;
        private long bytes;

        private Task(CompileUnit unit) {
            this.unit = unit;
        }
    }

    CompileQueue(int compilers) {
        this.compilers = compilers;
    }

    synchronized Task add(CompileUnit unit, Urgency urgency) {
        Task task = tasks.get(unit);
        if (task == null) {
            task = new Task(unit);
            tasks.put(unit, task);
            enqueue(task, urgency);
        } else if (task.queued != null && urgency.compareTo(task.queued) < 0) {
            enqueue(task, urgency);
        }
        task.orders++;
        return task;
    }

    /** No compiler sees one of them before the others, so they can share a translation unit. */
    synchronized List<Task> addAll(List<CompileUnit> units, Urgency urgency) {
        return units.stream().map(unit -> add(unit, urgency)).toList();
    }

    synchronized void withdraw(Task task) {
        if (--task.orders == 0 && task.queued != null) {
            dequeue(task);
            tasks.remove(task.unit);
        }
    }

    /** Waits for work, which is one unit or several that can share a translation unit. */
    synchronized List<Task> take() throws InterruptedException {
        while (waiting().findFirst().isEmpty()) {
            wait();
        }
        List<Task> taken = takeBundle(waiting().findFirst().orElseThrow(), task -> true);
        if (busy++ == 0) {
            busySince = System.nanoTime();
        }
        if (busy == compilers) {
            notifyAll();
        }
        return taken;
    }

    /**
     * As {@link #take}, but only while all compilers here are busy, and no unit twice. {@link #giveBack} ends it.
     *
     * @param slots how many requests compile-only workers take for a compiler
     */
    synchronized List<Task> takeSurplus(ToIntFunction<Compiler> slots) throws InterruptedException {
        Predicate<Task> movable = task -> !task.sentAway
                && task.queued != Urgency.FIRST
                && away.getOrDefault(task.unit.compiler(), 0) < slots.applyAsInt(task.unit.compiler())
                && task.unit.portable();
        while (true) {
            Optional<Task> first = busy < compilers
                    ? Optional.empty()
                    : waiting().limit(SEARCHED).filter(movable).findFirst();
            if (first.isPresent()) {
                List<Task> taken = takeBundle(first.get(), movable);
                taken.forEach(task -> task.sentAway = true);
                away.merge(first.get().unit.compiler(), 1, Integer::sum);
                return taken;
            }
            wait(LOOK_AGAIN.toMillis());
        }
    }

    /** Queues those again that have no result and are still wanted. */
    synchronized void giveBack(List<Task> taken) {
        away.merge(taken.get(0).unit.compiler(), -1, Integer::sum);
        for (Task task : taken) {
            if (!task.result.isDone() && task.orders > 0) {
                enqueue(task, Urgency.NOW);
            } else if (!task.result.isDone()) {
                drop(task);
            }
        }
        notifyAll();
    }

    private List<Task> takeBundle(Task first, Predicate<Task> allowed) {
        int working = compilers + away.getOrDefault(first.unit.compiler(), 0);
        // Bundles shrink with the queue, so that all compilers finish together.
        int share = 2 * queues.values().stream().mapToInt(Set::size).sum() / (3 * working);
        int size = first.queued == Urgency.FIRST ? 1 : bundleSize(first.unit).variants(share);
        List<Task> taken = new ArrayList<>(List.of(first));
        waiting()
                .limit(SEARCHED)
                .filter(other -> !other.equals(first) && first.unit.canShare(other.unit) && allowed.test(other))
                .limit(Math.max(0, size - 1))
                .forEach(taken::add);
        taken.forEach(this::dequeue);
        return taken;
    }

    /** Ends what {@link #take} began. */
    synchronized void release() {
        if (--busy == 0) {
            busyNanos += System.nanoTime() - busySince;
        }
    }

    /** Tells of one compile of these units that gave binaries. */
    synchronized void compiled(List<Task> together, Duration took) {
        CompileUnit first = together.get(0).unit;
        bundleSize(first).compiled(together.size(), took, first.limit());
    }

    synchronized void bundleFailed(CompileUnit first) {
        bundleSize(first).failed();
    }

    /** @param sharers how many units the result's image serves */
    void finish(Task task, Compiled result, int sharers) {
        synchronized (this) {
            task.bytes = 4096L
                    + (result instanceof Compiled.Binary binary ? binary.image().bytes().length / sharers : 0);
            keptBytes += task.bytes;
            for (Iterator<Task> oldest = tasks.values().iterator(); keptBytes > KEPT_BYTES && oldest.hasNext(); ) {
                Task old = oldest.next();
                if (old.bytes > 0) {
                    keptBytes -= old.bytes;
                    oldest.remove();
                }
            }
        }
        task.result.complete(result);
    }

    /** A fault of the machine is not cached, so that the next order tries again. */
    void fail(Task task, DeviceFault fault) {
        drop(task);
        task.result.completeExceptionally(fault);
    }

    /** Completes the task without caching the result, which the machine may have caused. */
    void finishUnkept(Task task, Compiled result) {
        drop(task);
        task.result.complete(result);
    }

    private synchronized void drop(Task task) {
        if (task.bytes == 0) {
            dequeue(task);
            tasks.remove(task.unit, task);
        }
    }

    /** Drops a source's cached results. Returns false, and drops nothing, if the source has pending compiles. */
    synchronized boolean forget(SourceTree tree) {
        List<Task> own = tasks.values().stream()
                .filter(task -> task.unit.tree().equals(tree))
                .toList();
        if (own.stream().anyMatch(task -> task.bytes == 0)) {
            return false;
        }
        for (Task task : own) {
            keptBytes -= task.bytes;
            tasks.remove(task.unit);
        }
        bundleSizes.remove(tree);
        return true;
    }

    synchronized List<Task> unfinished() {
        return tasks.values().stream().filter(task -> !task.result.isDone()).toList();
    }

    synchronized Duration busy() {
        return Duration.ofNanos(busyNanos + (busy > 0 ? System.nanoTime() - busySince : 0));
    }

    private BundleSize bundleSize(CompileUnit unit) {
        return bundleSizes.computeIfAbsent(unit.tree(), unused -> new BundleSize());
    }

    private Stream<Task> waiting() {
        return queues.values().stream().flatMap(Set::stream);
    }

    private void enqueue(Task task, Urgency urgency) {
        dequeue(task);
        task.queued = urgency;
        queues.computeIfAbsent(urgency, unused -> new LinkedHashSet<>()).add(task);
        notifyAll();
    }

    private void dequeue(Task task) {
        if (task.queued != null) {
            Objects.requireNonNull(queues.get(task.queued)).remove(task);
            task.queued = null;
        }
    }
}
