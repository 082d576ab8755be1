package dev.warptune.worker.pipeline;

import dev.warptune.common.message.Checking;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.Job;
import dev.warptune.common.message.Report;
import dev.warptune.common.outcome.Findings;
import dev.warptune.common.workload.Sanitize;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.compile.Urgency;
import dev.warptune.worker.measure.Slate;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.runner.Runner;
import dev.warptune.worker.source.BlobFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes jobs through the compilers and one device. */
final class DeviceRunner implements Runner {
    private static final int LANES = 4;
    private static final Duration MOMENT = Duration.ofMillis(20);
    /** Other jobs get the device after this many variants, or after more if they are quick. */
    private static final int FIRST_TURN = 32;

    /** The device rests for some milliseconds between turns, so turns of quick variants grow to about this long. */
    private static final Duration TURN = Duration.ofMillis(250);

    private static final int LONGEST_TURN = 256;

    private static final int MOST_ANTICIPATED = 256;

    private final DeviceKind kind;
    private final HardwareBackend backend;
    private final Hardware hardware;
    private final DeviceProcess process;
    private final ExclusiveDevice exclusive;
    private final Optional<Sanitizer> sanitizer;
    private final CompilePool pool;
    private final BlobFolder blobs;
    private final Consumer<DeviceRunner> onClose;
    private final ExecutorService ordering = background();
    private final ExecutorService measuring = background();
    /** Incremented to cancel the measuring of all jobs anticipated so far. */
    private final AtomicLong hintEra = new AtomicLong();

    /** What the runners of one host share. */
    record Shared(
            HardwareBackend backend,
            CompilePool pool,
            BlobFolder blobs,
            Path scratch,
            Consumer<DeviceRunner> onClose) {}

    DeviceRunner(DeviceKind kind, Hardware hardware, DeviceProcess process, Shared shared) throws DeviceFault {
        this.kind = kind;
        this.hardware = hardware;
        this.process = process;
        backend = shared.backend();
        pool = shared.pool();
        blobs = shared.blobs();
        onClose = shared.onClose();
        Harness harness = new Harness(backend, hardware.target(), pool, blobs);
        exclusive = new ExclusiveDevice(process, harness);
        sanitizer = hardware.sanitizer(harness, process.slate(), shared.scratch());
    }

    @Override
    public DeviceKind kind() {
        return kind;
    }

    @Override
    public String label() {
        return hardware.label();
    }

    @Override
    public String card(String host) {
        return host + "/" + hardware.uuid().orElse(label());
    }

    @Override
    public int lanes() {
        return LANES;
    }

    /** While no real job needs the device, the variants are measured as well, and the results kept for their jobs. */
    @Override
    public void anticipate(Job job) {
        if (job.purpose() != Job.Purpose.SCREEN) {
            return;
        }
        long era = hintEra.get();
        BooleanSupplier wanted = () -> hintEra.get() == era;
        ordering.execute(() -> quietly(() -> {
            // The pipeline stays open, so that its compiles stay queued.
            Pipeline pipeline = new Pipeline(job, Urgency.AHEAD, pool, hardware);
            measuring.execute(() -> quietly(() -> {
                if (wanted.getAsBoolean()) {
                    screen(pipeline, ResultBatcher.discarded(job), Optional.of(wanted));
                }
            }));
        }));
    }

    @Override
    public void run(Job job, Consumer<Report> reports) throws DeviceFault, InterruptedException {
        if (job.purpose() != Job.Purpose.SCREEN) {
            hintEra.incrementAndGet();
        }

        // A final round takes the sanitizer too, so that its processes start while the round is held.
        try (BlobFolder.Lease files = blobs.lease();
                Sanitizer.Lease tools = leaseSanitizer(job)) {
            if (job.purpose() == Job.Purpose.CHECK) {
                Map<Long, Findings> findings = check(job, tools);
                // A sanitizer that we ended ourselves would be reported as one that failed.
                requireWanted();
                reports.accept(new Report.Checked(job.id(), findings));
            } else {
                measure(job, new ResultBatcher(job, reports));
            }
        } catch (NoReference none) {
            reports.accept(new Report.ReferenceFailed(job.id(), none.failure()));
        } catch (DeviceFault | RuntimeException fault) {
            requireWanted();
            throw fault;
        }
    }

    /** An interrupt fails a job's reads and writes, and closing kills its processes. Neither is the device's fault. */
    private void requireWanted() throws InterruptedException {
        if (Thread.interrupted() || ordering.isShutdown()) {
            throw new InterruptedException("the job was stopped, or its device closed");
        }
    }

    private void measure(Job job, ResultBatcher results) throws NoReference, DeviceFault, InterruptedException {
        try (Pipeline pipeline = new Pipeline(job, Urgency.NOW, pool, hardware)) {
            if (job.purpose() == Job.Purpose.FINAL) {
                finalRound(pipeline, results);
            } else {
                screen(pipeline, results, Optional.empty());
            }
            results.send();
        }
    }

    private Map<Long, Findings> check(Job job, Sanitizer.@Nullable Lease tools)
            throws NoReference, DeviceFault, InterruptedException {
        CompiledJob.Compilers compilers = new CompiledJob.Compilers(pool, blobs, hardware);
        Checking checking = Objects.requireNonNull(job.checking());
        CheckJob checks = new CheckJob(exclusive, compilers, compilers.compile(job), checking);
        String whyUnsanitized = backend.lackOfSanitizer()
                .filter(lack -> checking.sanitize() != Sanitize.OFF
                        || !backend.language().dialect().takes("sanitize"))
                .orElse("verify.sanitize is false");
        // Another size can need other binaries. Ordered now, they compile side by side while the first checks run.
        List<Pipeline> ahead = new ArrayList<>();
        try {
            for (Job atOtherSize : OtherSizeChecks.firstTries(job, checking.otherSizes())) {
                ahead.add(new Pipeline(atOtherSize, Urgency.NOW, pool, hardware));
            }
            exclusive.enter();
            try {
                return checks.run(tools, whyUnsanitized);
            } finally {
                exclusive.leave();
            }
        } finally {
            ahead.forEach(Pipeline::close);
        }
    }

    private Sanitizer.@Nullable Lease leaseSanitizer(Job job) throws DeviceFault, InterruptedException {
        return sanitizer.isEmpty() || job.checking() == null || job.checking().sanitize() == Sanitize.OFF
                ? null
                : sanitizer.get().lease();
    }

    @Override
    public Optional<Duration> timeBusy() {
        return Optional.of(slate().verifying().plus(slate().timing()));
    }

    /** See {@link DeviceProcess#open}. */
    void open() throws DeviceFault, InterruptedException {
        exclusive.open();
    }

    Hardware hardware() {
        return hardware;
    }

    Slate slate() {
        return process.slate();
    }

    void hangUp() {
        ordering.shutdownNow();
        measuring.shutdownNow();
        sanitizer.ifPresent(Sanitizer::hangUp);
        process.hangUp();
    }

    @Override
    public void close() {
        hangUp();
        onClose.accept(this);
        closeProcesses();
    }

    void closeProcesses() {
        process.close();
        sanitizer.ifPresent(Sanitizer::close);
    }

    /** @param stillAnticipated empty for a real job */
    private void screen(Pipeline pipeline, ResultBatcher results, Optional<BooleanSupplier> stillAnticipated)
            throws NoReference, DeviceFault, InterruptedException {
        BooleanSupplier wanted = stillAnticipated.orElse(() -> true);
        JobSetup plan = pipeline.plan(blobs, results);
        List<CompiledEntry> waiting = new ArrayList<>();
        int most = FIRST_TURN;
        while (!(pipeline.isEmpty() && waiting.isEmpty()) && wanted.getAsBoolean()) {
            waiting.addAll(pipeline.take(waiting.isEmpty() ? MOMENT : Duration.ZERO, results));
            if (!waiting.isEmpty()
                    && (stillAnticipated.isPresent() ? exclusive.enterIfFree(MOMENT) : exclusive.enter(MOMENT))) {
                try {
                    if (wanted.getAsBoolean()) {
                        List<CompiledEntry> turn = waiting.subList(0, Math.min(waiting.size(), most));
                        long began = System.nanoTime();
                        exclusive.screen(plan, turn, stillAnticipated.isPresent(), results);
                        most = nextTurn(turn.size(), Duration.ofNanos(System.nanoTime() - began));
                        turn.clear();
                    }
                } finally {
                    exclusive.leave();
                }
            }
            results.sendIfDue();
        }
    }

    private static int nextTurn(int variants, Duration took) {
        long fit = variants * TURN.toNanos() / Math.max(1, took.toNanos());
        return (int) Math.max(FIRST_TURN, Math.min(LONGEST_TURN, fit));
    }

    private void finalRound(Pipeline pipeline, ResultBatcher results)
            throws NoReference, DeviceFault, InterruptedException {
        JobSetup plan = pipeline.plan(blobs, results);
        List<CompiledEntry> entries = new ArrayList<>();
        while (!pipeline.isEmpty()) {
            entries.addAll(pipeline.take(MOMENT, results));
        }
        entries.sort(Comparator.comparingLong(CompiledEntry::index));
        exclusive.enter();
        try {
            exclusive.finalRound(plan, entries, results);
        } finally {
            exclusive.leave();
        }
    }

    private interface Hint {
        void follow() throws NoReference, DeviceFault, InterruptedException;
    }

    private void quietly(Hint hint) {
        try {
            hint.follow();
        } catch (NoReference | DeviceFault | InterruptedException e) {
            // The real job will hit the same error and report it. Other anticipated jobs would only delay that.
            hintEra.incrementAndGet();
        }
    }

    private static ExecutorService background() {
        return new ThreadPoolExecutor(
                0,
                1,
                1,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(MOST_ANTICIPATED),
                task -> {
                    Thread thread = new Thread(task, "anticipate");
                    thread.setDaemon(true);
                    return thread;
                },
                new ThreadPoolExecutor.DiscardPolicy());
    }
}
