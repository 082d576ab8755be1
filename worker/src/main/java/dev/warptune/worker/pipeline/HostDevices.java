package dev.warptune.worker.pipeline;

import dev.warptune.common.content.Blobs;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.problem.Problem;
import dev.warptune.worker.compile.BinaryCache;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.compile.Compiler;
import dev.warptune.worker.compile.Toolchain;
import dev.warptune.worker.measure.Slate;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.runner.RemoteCompilers;
import dev.warptune.worker.runner.Runner;
import dev.warptune.worker.source.BlobFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The devices of one back end on this host, and the compilers that they share. */
public final class HostDevices implements OpenDevices {
    /** A compiler takes about 200 MB. This many keep any host's GPUs busy on all but the heaviest kernels. */
    private static final int MOST_COMPILERS = 64;

    private final long startedAt = System.nanoTime();
    private final List<Compiler> toolchains;
    private final DeviceRunner.Shared shared;
    private final Set<DeviceProcess> processes = new LinkedHashSet<>();
    private final List<DeviceRunner> runners = new ArrayList<>();
    private final Set<DeviceRunner> closedRunners = ConcurrentHashMap.newKeySet();

    private final Map<Hardware, DeviceFault> unusable = new LinkedHashMap<>();
    /** Whether the user chose the devices one by one, so that none may be left out. */
    private final boolean named;

    private HostDevices(
            HardwareBackend backend,
            boolean named,
            Optional<String> expected,
            Blobs blobs,
            Path scratch,
            DeviceProcess first) {
        this.named = named;
        processes.add(first);
        toolchains = backend.toolchains();
        BlobFolder folder = new BlobFolder(blobs, scratch);
        CompilePool pool = new CompilePool(
                toolchains,
                expected.filter(extraToolchains()::contains),
                Math.max(1, Math.min(MOST_COMPILERS, backend.compilerCount())),
                folder,
                scratch);
        shared = new DeviceRunner.Shared(backend, pool, folder, scratch, runner -> {
            if (closedRunners.add(runner) && closedRunners.size() == runners.size()) {
                pool.close();
            }
        });
    }

    /** See {@link Backend#open} and {@link HardwareBackend#find}. */
    public static OpenDevices open(
            HardwareBackend backend, List<Integer> ordinals, Optional<String> expected, Blobs blobs, Path scratch) {
        int likely = ordinals.isEmpty() ? 0 : Math.max(0, ordinals.get(0));
        HostDevices unfinished = null;
        try {
            // Start the device's process first, since the compilers cannot work until it reports the architecture.
            DeviceProcess first = backend.start(likely, scratch);
            HostDevices devices = new HostDevices(backend, !ordinals.isEmpty(), expected, blobs, scratch, first);
            unfinished = devices;
            List<Hardware> found = backend.find(first, ordinals);
            if (found.stream().noneMatch(hardware -> hardware.ordinal() == likely)) {
                first.close();
            }
            BinaryCache.of(
                            System.getenv(),
                            found.stream()
                                    .map(hardware -> hardware.model() + " " + hardware.driver())
                                    .distinct()
                                    .toList())
                    .ifPresent(devices.shared.pool()::use);
            for (Hardware hardware : found) {
                devices.add(
                        hardware, hardware.ordinal() == likely ? first : backend.start(hardware.ordinal(), scratch));
            }
            devices.requireEnough();
            unfinished = null;
            return devices;
        } catch (DeviceFault fault) {
            throw Problem.environment(String.valueOf(fault.getMessage()), fault);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Problem.environment("interrupted while the devices were starting", e);
        } finally {
            if (unfinished != null) {
                unfinished.close();
            }
        }
    }

    /** Closing the last runner stops the compilers too. */
    @Override
    public List<Runner> runners() {
        return List.copyOf(runners);
    }

    @Override
    public List<String> leftOut() {
        return unusable.entrySet().stream()
                .map(each -> each.getKey().label() + " cannot be used: "
                        + each.getValue().getMessage())
                .toList();
    }

    @Override
    public void leaveOutFaulty() throws InterruptedException {
        if (named || runners.size() == 1) {
            return;
        }
        for (DeviceRunner runner : List.copyOf(runners)) {
            try {
                runner.open();
            } catch (DeviceFault fault) {
                unusable.put(runner.hardware(), fault);
                runners.remove(runner);
                runner.hangUp();
                runner.closeProcesses();
            }
        }
        requireEnough();
    }

    @Override
    public List<String> extraToolchains() {
        return toolchains.stream().skip(1).map(Compiler::name).toList();
    }

    @Override
    public List<Runner> runnersWith(String toolchain) throws InterruptedException {
        Compiler compiler = shared.pool().compiler(Optional.of(toolchain));
        List<Runner> able = new ArrayList<>();
        DeviceFault fault = null;
        for (DeviceRunner runner : runners) {
            try {
                Toolchain found = shared.pool().toolchain(compiler);
                runner.hardware().requireFit(compiler, found);
                compiler.requireWorking(
                        shared.pool(), shared.blobs(), runner.hardware().target());
                able.add(new ToolchainRunner(runner, runner.kind().withToolchain(found.version())));
            } catch (DeviceFault unable) {
                fault = unable;
            }
        }
        if (fault != null && able.isEmpty()) {
            throw Problem.environment(String.valueOf(fault.getMessage()), fault);
        }
        return able;
    }

    /**
     * Where the time since this was opened has gone. The last three are means over the devices and add up to that
     * time; the first overlaps them.
     *
     * <ul>
     *   <li>{@code compile}: at least one compiler was at work
     *   <li>{@code verify}: a device was making inputs, loading variants, or running and checking them
     *   <li>{@code time}: a device was taking samples, with their restoring and flushing
     *   <li>{@code idle}: a device was starting, or waiting for compilers or for jobs
     * </ul>
     */
    @Override
    public Map<String, Duration> timeSpent() {
        Duration verify = mean(Slate::verifying);
        Duration time = mean(Slate::timing);
        Map<String, Duration> spent = new LinkedHashMap<>();
        spent.put("compile", shared.pool().busy());
        spent.put("verify", verify);
        spent.put("time", time);
        spent.put(
                "idle",
                Duration.ofNanos(System.nanoTime() - startedAt).minus(verify).minus(time));
        return Collections.unmodifiableMap(spent);
    }

    @Override
    public void useCompilers(RemoteCompilers remote) {
        shared.pool().use(remote);
    }

    @Override
    public long compiledVariants() {
        return shared.pool().compiledVariants();
    }

    @Override
    public void close() {
        runners.forEach(DeviceRunner::hangUp);
        processes.forEach(DeviceProcess::hangUp);
        shared.pool().close();
        runners.forEach(DeviceRunner::closeProcesses);
        processes.forEach(DeviceProcess::close);
    }

    private void add(Hardware hardware, DeviceProcess process) throws DeviceFault, InterruptedException {
        processes.add(process);
        Toolchain usual = shared.pool().toolchain();
        try {
            hardware.requireFit(toolchains.get(0), usual);
        } catch (DeviceFault unfit) {
            unusable.put(hardware, unfit);
            process.close();
            return;
        }
        DeviceKind kind = new DeviceKind(
                shared.backend().id(),
                hardware.model(),
                hardware.arch(),
                hardware.driver(),
                usual.version(),
                List.of());
        runners.add(new DeviceRunner(kind, hardware, process, shared));
    }

    private void requireEnough() {
        if (runners.isEmpty() || (named && !unusable.isEmpty())) {
            List<String> causes = unusable.values().stream()
                    .map(fault -> String.valueOf(fault.getMessage()))
                    .distinct()
                    .toList();
            throw Problem.environment(String.join("\n", runners.isEmpty() && causes.size() == 1 ? causes : leftOut()));
        }
    }

    private Duration mean(Function<Slate, Duration> spent) {
        return runners.stream()
                .map(DeviceRunner::slate)
                .map(spent)
                .reduce(Duration.ZERO, Duration::plus)
                .dividedBy(runners.size());
    }
}
