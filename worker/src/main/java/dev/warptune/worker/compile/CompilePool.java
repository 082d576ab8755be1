package dev.warptune.worker.compile;

import dev.warptune.common.config.Config;
import dev.warptune.common.outcome.OutsideCause;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.thread.Threads;
import dev.warptune.common.workload.Invocation;
import dev.warptune.common.workload.Kernel;
import dev.warptune.common.workload.Language;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.StepLaunch;
import dev.warptune.common.workload.Variant;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.devices.Backends;
import dev.warptune.worker.process.Child;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.runner.RemoteCompilers;
import dev.warptune.worker.source.BlobFolder;
import dev.warptune.worker.source.SourceTree;
import dev.warptune.worker.toolchain.nvcc.NvccCompiler;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The toolchains of one language, with processes that are shared by all the devices of a host. */
public final class CompilePool implements AutoCloseable {
    /** Past this many sources, the least recently used is deleted with its binaries, unless it has pending compiles. */
    private static final int KEPT_SOURCES = 16;

    private final BlobFolder blobs;
    private final Path scratch;
    private final List<Compiler> compilers;
    private final CompileQueue backlog;
    private final List<Thread> threads = new ArrayList<>();
    private final CompletableFuture<Toolchain> toolchain = new CompletableFuture<>();
    private final Map<Compiler, Toolchain> extraToolchains = new ConcurrentHashMap<>();
    private final Map<Layout, SourceTree> trees = new LinkedHashMap<>(16, 0.75f, true);

    private final AtomicLong compiledVariants = new AtomicLong();

    /** The nearest first. */
    private final List<BinaryCache> caches = new CopyOnWriteArrayList<>();

    private volatile Optional<Thread> offloader = Optional.empty();
    private volatile boolean closed;

    private record Layout(Kernel kernel, Set<String> parameters) {}

    /** @deprecated give the toolchains themselves */
    @Deprecated
    public CompilePool(Language language, int size, BlobFolder blobs, Path scratch) {
        this(Backends.of(language).toolchains(), size, blobs, scratch);
    }

    public CompilePool(List<Compiler> compilers, int size, BlobFolder blobs, Path scratch) {
        this(compilers, Optional.empty(), size, blobs, scratch);
    }

    /**
     * Starts a process in every slot at once, and does not wait for them. Those of other toolchains start when needed.
     *
     * @param expected the extra toolchain that will have the first work; empty for the default one
     */
    public CompilePool(List<Compiler> compilers, Optional<String> expected, int size, BlobFolder blobs, Path scratch) {
        this.compilers = compilers;
        this.blobs = blobs;
        this.scratch = scratch;
        backlog = new CompileQueue(size);
        for (int i = 0; i < size; i++) {
            // The default toolchain always builds the harness.
            Compiler first = compiler(i == 0 ? Optional.empty() : expected);
            Thread thread = new Thread(() -> serve(first), "compiler-" + i);
            thread.setDaemon(true);
            threads.add(thread);
        }
        threads.forEach(Thread::start);
    }

    /** Later orders take binaries from the cache, and add theirs to it. */
    public void use(BinaryCache onDisk) {
        caches.add(0, onDisk);
    }

    /**
     * From now on, compile-only workers take the units that wait while all of this pool's compilers are busy. A host that
     * keeps binaries also shares them with the fleet.
     */
    public void use(RemoteCompilers remote) {
        if (!caches.isEmpty()) {
            caches.add(BinaryCache.ofFleet(remote.binaries(), remote.release()));
        }
        offloader = Optional.of(Threads.start("offloader", new Offloader(this, backlog, remote)::run));
    }

    /** Empty unless {@link #toolchain} has already found it. Never waits. */
    Optional<Toolchain> found(Compiler compiler) {
        return Optional.ofNullable(
                compiler.equals(compilers.get(0)) && !toolchain.isCompletedExceptionally()
                        ? toolchain.getNow(null)
                        : extraToolchains.get(compiler));
    }

    /** Waits for the first process to start, which has a deadline. */
    public Toolchain toolchain() throws DeviceFault, InterruptedException {
        try {
            return toolchain.get();
        } catch (ExecutionException e) {
            throw new DeviceFault(
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()), e);
        }
    }

    /** @throws DeviceFault when this machine lacks the compiler; the next call then looks again */
    public Toolchain toolchain(Compiler compiler) throws DeviceFault, InterruptedException {
        if (compiler.equals(compilers.get(0))) {
            return toolchain();
        }
        synchronized (extraToolchains) {
            Toolchain found = extraToolchains.get(compiler);
            if (found == null) {
                try (CompilerProcess process = new CompilerProcess(compiler, scratch)) {
                    found = process.start();
                }
                extraToolchains.put(compiler, found);
            }
            return found;
        }
    }

    /** @deprecated use {@link #toolchain(Compiler)} */
    @Deprecated
    public Toolchain nvcc() throws DeviceFault, InterruptedException {
        return toolchain(new NvccCompiler());
    }

    /** @param extraToolchain empty for the default toolchain */
    public Compiler compiler(Optional<String> extraToolchain) {
        return compilers.stream()
                .filter(compiler -> extraToolchain.map(compiler.name()::equals).orElse(true))
                .findFirst()
                .orElseThrow();
    }

    /**
     * Compiles the functions of all steps.
     *
     * @param kernel the workload's own, or its reference
     */
    public Order order(Workload workload, Kernel kernel, Config config, String arch, Limits limits, Urgency urgency)
            throws DeviceFault {
        return order(
                workload,
                kernel,
                config,
                Invocation.Callee.allOf(kernel),
                (compiler, callee) -> compiler.call(kernel, callee.formals(workload)),
                arch,
                limits,
                urgency,
                false);
    }

    /** Compiles only the functions that the variant runs, since the others need not exist under its parameters. */
    public Order order(Workload workload, Kernel kernel, Variant variant, String arch, Limits limits, Urgency urgency)
            throws DeviceFault {
        return order(
                workload,
                kernel,
                variant.config(),
                Invocation.of(kernel, variant).callees(),
                (compiler, callee) -> {
                    StepLaunch first = variant.launches().stream()
                            .filter(launch -> launch.step() == callee.step())
                            .findFirst()
                            .orElseThrow();
                    return compiler.call(workload, kernel, callee.formals(workload), first);
                },
                arch,
                limits,
                urgency,
                kernel.equals(workload.kernel()));
    }

    /**
     * @param call gives the {@link CompileUnit.Wanted#call} of each function
     * @param variant whether it counts among the {@link #compiledVariants}
     */
    Order order(
            Workload workload,
            Kernel kernel,
            Config config,
            List<Invocation.Callee> callees,
            BiFunction<Compiler, Invocation.Callee, String> call,
            String arch,
            Limits limits,
            Urgency urgency,
            boolean variant)
            throws DeviceFault {
        Compiler compiler = compiler(kernel.extraToolchain());
        CompileQueue.Task task;
        synchronized (trees) {
            SourceTree tree = tree(compiler, kernel, config);
            Config compiledIn = tree.compiledIn(config);
            List<CompileUnit.Wanted> wanted = callees.stream()
                    .map(callee -> new CompileUnit.Wanted(
                            tree.function(callee.function(), compiledIn), call.apply(compiler, callee)))
                    .toList();
            task = backlog.add(new CompileUnit(compiler, tree, compiledIn, arch, wanted, limits.compile()), urgency);
        }
        return order(task, variant, compiled -> fitted(compiled, workload, callees, task.unit.tree()));
    }

    /** For another host, which checks the binary against its campaign. */
    List<Order> order(RemoteCompile.Request request) throws DeviceFault {
        Compiler compiler = compiler(request.kernel().extraToolchain());
        List<CompileQueue.Task> tasks;
        synchronized (trees) {
            List<CompileUnit> units = new ArrayList<>();
            for (RemoteCompile.Unit unit : request.units()) {
                SourceTree tree = tree(compiler, request.kernel(), unit.config());
                units.add(
                        new CompileUnit(compiler, tree, unit.config(), request.arch(), unit.wanted(), request.limit()));
            }
            tasks = backlog.addAll(units, Urgency.NOW);
        }
        return tasks.stream()
                .map(task -> order(task, true, compiled -> compiled))
                .toList();
    }

    private Order order(CompileQueue.Task task, boolean variant, Function<Compiled, Compiled> check) {
        if (closed) {
            backlog.fail(task, stopped());
        }
        return new Order(
                task.result.thenApply(compiled -> {
                    if (variant && task.uncountedCompile.getAndSet(false)) {
                        compiledVariants.incrementAndGet();
                    }
                    return check.apply(compiled);
                }),
                () -> backlog.withdraw(task));
    }

    /** The total time during which at least one compiler was working. */
    public Duration busy() {
        return backlog.busy();
    }

    /** How many variants a compiler was run for. Those that share a binary count once, and cached ones not at all. */
    public long compiledVariants() {
        return compiledVariants.get();
    }

    @Override
    public void close() {
        closed = true;
        offloader.ifPresent(Thread::interrupt);
        threads.forEach(Thread::interrupt);
        boolean interrupted = Thread.interrupted();
        for (Thread thread : threads) {
            try {
                thread.join(Duration.ofSeconds(15).toMillis());
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        backlog.unfinished().forEach(task -> backlog.fail(task, stopped()));
        toolchain.completeExceptionally(stopped());
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static DeviceFault stopped() {
        return new DeviceFault("the compilers have been stopped");
    }

    private static Compiled fitted(
            Compiled compiled, Workload workload, List<Invocation.Callee> callees, SourceTree tree) {
        return compiled instanceof Compiled.Binary binary
                ? SignatureCheck.check(binary, workload, callees, tree)
                        .<Compiled>map(Compiled.Rejected::new)
                        .orElse(binary)
                : compiled;
    }

    private SourceTree tree(Compiler compiler, Kernel kernel, Config config) throws DeviceFault {
        Layout layout = new Layout(kernel, config.values().keySet());
        SourceTree tree = trees.get(layout);
        if (tree == null) {
            makeRoom();
            try {
                tree = new SourceTree(compiler.sourceRules(), kernel, layout.parameters(), blobs, scratch);
            } catch (IOException e) {
                throw new DeviceFault(
                        "cannot lay out " + kernel.source() + " in " + scratch + ": " + Problem.rootCause(e), e);
            }
            trees.put(layout, tree);
        }
        return tree;
    }

    private void makeRoom() {
        for (Iterator<SourceTree> oldest = trees.values().iterator();
                trees.size() >= KEPT_SOURCES && oldest.hasNext(); ) {
            SourceTree tree = oldest.next();
            if (backlog.forget(tree)) {
                oldest.remove();
                compiler(tree.kernel().extraToolchain()).forget(tree);
                tree.delete();
            }
        }
    }

    private void serve(Compiler first) {
        Map<Compiler, CompilerProcess> processes = new HashMap<>();
        Function<Compiler, CompilerProcess> processOf =
                compiler -> processes.computeIfAbsent(compiler, unused -> new CompilerProcess(compiler, scratch));
        try {
            startFirst(first, processOf.apply(first));
            while (!closed) {
                List<CompileQueue.Task> tasks = backlog.take();
                try {
                    Compiler compiler = tasks.get(0).unit.compiler();
                    CompilerProcess process = processOf.apply(compiler);
                    Toolchain found = process.toolchain(found(compiler));
                    compile(notInCache(tasks, found), found, process);
                } catch (DeviceFault fault) {
                    tasks.forEach(task -> backlog.fail(task, fault));
                } catch (RuntimeException e) {
                    tasks.forEach(
                            task -> backlog.fail(task, new DeviceFault("cannot read a compiler's answer: " + e, e)));
                } finally {
                    backlog.release();
                }
            }
        } catch (InterruptedException stopped) {
            // Closing the pool fails what is left.
        } finally {
            processes.values().forEach(CompilerProcess::close);
        }
    }

    /** A fault of an extra toolchain is reported when {@link #toolchain(Compiler)} looks for it. */
    private void startFirst(Compiler compiler, CompilerProcess process) throws InterruptedException {
        boolean usual = compiler.equals(compilers.get(0));
        try {
            giveWay();
            Toolchain found = process.start();
            if (usual) {
                toolchain.complete(found);
            } else {
                extraToolchains.putIfAbsent(compiler, found);
            }
        } catch (DeviceFault fault) {
            if (usual) {
                toolchain.completeExceptionally(fault);
            }
        }
    }

    /** Lowers the compilers' priority, since everything waits for the device's process and the broker. */
    private static void giveWay() throws DeviceFault {
        try {
            Child.giveWay();
        } catch (LinkageError e) {
            throw new DeviceFault("cannot call the C library: " + Problem.rootCause(e), e);
        }
    }

    /** Finishes the tasks whose binaries are in a cache, and gives the others. */
    List<CompileQueue.Task> notInCache(List<CompileQueue.Task> tasks, Toolchain found) {
        return tasks.stream().filter(task -> !finishFromCache(task, found)).toList();
    }

    private boolean finishFromCache(CompileQueue.Task task, Toolchain found) {
        List<BinaryCache> missed = new ArrayList<>();
        for (BinaryCache cache : caches) {
            BinaryCache.Hit hit = cache.find(task.unit, found).orElse(null);
            if (hit != null) {
                missed.forEach(nearer -> nearer.keep(task.unit, found, hit.binary(), hit.sharers()));
                backlog.finish(task, hit.binary(), hit.sharers());
                return true;
            }
            missed.add(cache);
        }
        return false;
    }

    void finish(CompileQueue.Task task, Toolchain found, Compiled result, int sharers) {
        if (result instanceof Compiled.Binary binary) {
            caches.forEach(cache -> cache.keep(task.unit, found, binary, sharers));
        }
        backlog.finish(task, result, sharers);
    }

    private void compile(List<CompileQueue.Task> tasks, Toolchain found, CompilerProcess process)
            throws DeviceFault, InterruptedException {
        tasks.forEach(task -> task.uncountedCompile.set(true));
        if (tasks.size() > 1 && compileTogether(tasks, found, process)) {
            return;
        }
        for (CompileQueue.Task task : tasks) {
            try {
                long start = System.nanoTime();
                Compiled result = task.unit.compiler().compile(task.unit, process);
                if (result instanceof Compiled.Binary) {
                    backlog.compiled(List.of(task), Duration.ofNanos(System.nanoTime() - start));
                }
                finish(task, found, result, 1);
            } catch (CompilerProcess.Lost lost) {
                Compiled rejected = new Compiled.Rejected(lost.failure());
                if (OutsideCause.explains(lost.failure())) {
                    backlog.finishUnkept(task, rejected);
                } else {
                    backlog.finish(task, rejected, 1);
                }
            }
        }
    }

    private boolean compileTogether(List<CompileQueue.Task> tasks, Toolchain found, CompilerProcess process)
            throws DeviceFault, InterruptedException {
        CompileUnit first = tasks.get(0).unit;
        long start = System.nanoTime();
        Optional<List<Compiled>> results;
        try {
            results = first.compiler()
                    .compileTogether(tasks.stream().map(task -> task.unit).toList(), process);
        } catch (CompilerProcess.Lost whoseFaultIsUnknown) {
            results = Optional.empty();
        }
        if (results.isEmpty()) {
            backlog.bundleFailed(first);
            return false;
        }
        backlog.compiled(tasks, Duration.ofNanos(System.nanoTime() - start));
        for (int i = 0; i < tasks.size(); i++) {
            finish(tasks.get(i), found, results.get().get(i), tasks.size());
        }
        return true;
    }
}
