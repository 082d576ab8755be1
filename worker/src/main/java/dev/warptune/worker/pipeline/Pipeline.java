package dev.warptune.worker.pipeline;

import dev.warptune.common.message.Job;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.compile.Order;
import dev.warptune.worker.compile.Urgency;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.BlobFolder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

/** One job's entries on their way through the compilers, handed on in the order in which they are done. */
final class Pipeline implements AutoCloseable {
    private final Job job;
    private final List<Order> orders = new ArrayList<>();
    private final BlockingQueue<Ordered> ready;
    private final Map<Long, Outcome.Failed> refused = new LinkedHashMap<>();
    private Optional<Outcome.Failed> referenceRefused = Optional.empty();
    private Optional<Order> reference = Optional.empty();
    private int awaited;

    private record Ordered(Job.Entry entry, Order order) {}

    Pipeline(Job job, Urgency urgency, CompilePool pool, Hardware hardware) throws DeviceFault {
        String target = hardware.target();
        this.job = job;
        ready = new ArrayBlockingQueue<>(job.entries().size() + 1);
        Workload workload = job.workload();
        Workload.Reference right = workload.reference();
        if (right != null) {
            referenceRefused = hardware.refusal(right.kernel(), right.variant());
            reference = Optional.of(
                    pool.order(workload, right.kernel(), right.variant(), target, job.limits(), Urgency.FIRST));
            orders.add(reference.get());
        }
        for (Job.Entry entry : job.entries()) {
            Optional<Outcome.Failed> refusal = hardware.refusal(workload.kernel(), entry.variant());
            if (refusal.isPresent()) {
                refused.put(entry.index(), refusal.get());
            } else {
                Order order = pool.order(workload, workload.kernel(), entry.variant(), target, job.limits(), urgency);
                orders.add(order);
                order.whenReady(() -> ready.add(new Ordered(entry, order)));
                awaited++;
            }
        }
    }

    /** Waits for the reference. After this, entries that the device's limits rule out are among the results. */
    JobSetup plan(BlobFolder blobs, ResultBatcher results) throws NoReference, DeviceFault, InterruptedException {
        if (referenceRefused.isPresent()) {
            throw new NoReference(referenceRefused.get());
        }
        Optional<CompiledEntry> built = Optional.empty();
        Workload.Reference right = job.workload().reference();
        if (right != null) {
            Compiled compiled = reference.orElseThrow().await();
            if (compiled instanceof Compiled.Rejected rejected) {
                throw new NoReference(rejected.failure());
            }
            built = Optional.of(
                    CompiledEntry.of(-1, right.kernel(), right.variant(), (Compiled.Binary) compiled, job.workload()));
        }
        refused.forEach(results::add);
        return JobSetup.of(job, built, blobs);
    }

    boolean isEmpty() {
        return awaited == 0;
    }

    /** Takes all compiled entries, waiting a moment if there are none. Failed entries go straight to the results. */
    List<CompiledEntry> take(Duration patience, ResultBatcher results) throws DeviceFault, InterruptedException {
        List<CompiledEntry> built = new ArrayList<>();
        for (Ordered next = ready.poll(patience.toNanos(), TimeUnit.NANOSECONDS); next != null; next = ready.poll()) {
            awaited--;
            Compiled compiled = next.order.await();
            if (compiled instanceof Compiled.Rejected rejected) {
                results.add(next.entry.index(), rejected.failure());
            } else {
                results.compiled(next.entry.index(), (Compiled.Binary) compiled);
                built.add(CompiledEntry.of(
                        next.entry.index(),
                        job.workload().kernel(),
                        next.entry.variant(),
                        (Compiled.Binary) compiled,
                        job.workload()));
            }
        }
        return built;
    }

    @Override
    public void close() {
        orders.forEach(Order::close);
    }
}
