package dev.warptune.worker.cuda.sanitizer;

import dev.warptune.common.outcome.FinalistCheck;
import dev.warptune.common.sass.CudaTool;
import dev.warptune.worker.cuda.Gpu;
import dev.warptune.worker.measure.Slate;
import dev.warptune.worker.pipeline.CompiledEntry;
import dev.warptune.worker.pipeline.CompiledJob;
import dev.warptune.worker.pipeline.Harness;
import dev.warptune.worker.pipeline.JobSetup;
import dev.warptune.worker.pipeline.Sanitizer;
import dev.warptune.worker.runner.DeviceFault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** compute-sanitizer on one GPU: its three tools, which start when they are first wanted and end when they go unused. */
public final class ComputeSanitizer implements Sanitizer {
    public static final String MISSING =
            "compute-sanitizer was not found in CUDA_HOME, on the PATH or in /usr/local/cuda";

    private static final Duration IDLE = Duration.ofSeconds(20);

    private final CudaTool program;
    private final Gpu gpu;
    private final Harness harness;
    private final Slate timing;
    private final Path scratch;
    private final Map<FinalistCheck, SanitizerTool> tools = new EnumMap<>(FinalistCheck.class);
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "sanitizer");
        thread.setDaemon(true);
        return thread;
    });
    private long leases;
    private int holders;
    private boolean closed;

    final class ToolLease implements Lease {
        private final List<Future<?>> started = new ArrayList<>();

        @Override
        public Checks start(CompiledJob.Compilers compilers, CompiledJob job) throws DeviceFault {
            return new SanitizerChecks(this, compilers, job);
        }

        /** Runs the entries under one tool, on another thread. */
        Future<Map<Long, Sanitizer.Objection>> start(FinalistCheck check, JobSetup plan, List<CompiledEntry> entries) {
            SanitizerTool tool = Objects.requireNonNull(tools.get(check));
            Future<Map<Long, Sanitizer.Objection>> run = threads.submit(() -> tool.run(plan, entries));
            started.add(run);
            return run;
        }

        @Override
        public void close() {
            started.forEach(run -> run.cancel(true));
            release();
        }
    }

    /** @param timing the timing process's slate, so that it does not count the tools as other users of the GPU */
    public ComputeSanitizer(CudaTool program, Gpu gpu, Harness harness, Slate timing, Path scratch) {
        this.program = program;
        this.gpu = gpu;
        this.harness = harness;
        this.timing = timing;
        this.scratch = scratch;
    }

    public static Optional<CudaTool> find() {
        return CudaTool.find("compute-sanitizer", System.getenv());
    }

    @Override
    public synchronized Lease lease() throws DeviceFault, InterruptedException {
        if (closed) {
            throw new DeviceFault("the device has been closed");
        }
        timing.siblings(FinalistCheck.sanitized().size());
        for (FinalistCheck check : FinalistCheck.sanitized()) {
            SanitizerTool tool = tools.get(check);
            if (tool == null) {
                tools.put(check, new SanitizerTool(program, check, gpu, harness, scratch));
            } else {
                tool.wake();
            }
        }
        leases++;
        holders++;
        return new ToolLease();
    }

    @Override
    public synchronized void hangUp() {
        closed = true;
        tools.values().forEach(tool -> tool.process().hangUp());
    }

    @Override
    public synchronized void close() {
        hangUp();
        tools.values().forEach(tool -> tool.process().close());
    }

    private synchronized void release() {
        holders--;
        long last = leases;
        CompletableFuture.delayedExecutor(IDLE.toMillis(), TimeUnit.MILLISECONDS, threads)
                .execute(() -> restIfUnusedSince(last));
    }

    private synchronized void restIfUnusedSince(long lease) {
        if (holders > 0 || leases != lease || closed) {
            return;
        }
        try {
            for (SanitizerTool tool : tools.values()) {
                tool.rest();
            }
            timing.siblings(0);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
