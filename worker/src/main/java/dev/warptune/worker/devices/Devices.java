package dev.warptune.worker.devices;

import dev.warptune.common.content.Blobs;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Language;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.compile.Toolchain;
import dev.warptune.worker.cpu.CpuMain;
import dev.warptune.worker.cpu.Processor;
import dev.warptune.worker.cuda.CudaMain;
import dev.warptune.worker.cuda.Gpu;
import dev.warptune.worker.cuda.Inventory;
import dev.warptune.worker.measure.Slate;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.runner.Runner;
import dev.warptune.worker.source.BlobFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The devices of one kind that this host lends, and the compilers that they share. */
public final class Devices implements AutoCloseable {
    /** Each takes about 200 MB, and this many outrun any host's GPUs on all but the heaviest kernels. */
    private static final int MOST_COMPILERS = 64;

    private final long startedAt = System.nanoTime();
    private final Path scratch;
    private final DeviceRunner.Shared shared;
    private final List<DeviceProcess> processes = new ArrayList<>();
    private final List<DeviceRunner> runners = new ArrayList<>();
    private final Set<DeviceRunner> closedRunners = ConcurrentHashMap.newKeySet();

    private final Map<Gpu, DeviceRunner> gpus = new LinkedHashMap<>();
    private @Nullable Inventory inventory;

    private interface Opening {
        void open(Devices devices) throws DeviceFault, InterruptedException;
    }

    private Devices(Language language, int compilers, Blobs blobs, Path scratch, DeviceProcess first) {
        processes.add(first);
        this.scratch = scratch;
        BlobFolder folder = new BlobFolder(blobs, scratch);
        CompilePool pool = new CompilePool(language, Math.max(1, Math.min(MOST_COMPILERS, compilers)), folder, scratch);
        shared = new DeviceRunner.Shared(language, pool, folder, scratch, runner -> {
            if (closedRunners.add(runner) && closedRunners.size() == runners.size()) {
                pool.close();
            }
        });
    }

    /**
     * @param ordinals among the GPUs that CUDA_VISIBLE_DEVICES leaves; empty for all of them
     * @param scratch an empty private folder, which the caller deletes after closing this
     * @throws Problem when there is no driver, no such GPU or no NVRTC that fits
     */
    public static Devices cuda(List<Integer> ordinals, Blobs blobs, Path scratch) {
        int ordinal = ordinals.isEmpty() ? 0 : Math.max(0, ordinals.get(0));
        // Before the compilers, which can do nothing until it has named the architecture.
        DeviceProcess first = start(CudaMain.class, List.of(Integer.toString(ordinal)), scratch);
        int compilers = Runtime.getRuntime().availableProcessors();
        return open(
                new Devices(Language.CUDA, compilers, blobs, scratch, first),
                devices -> devices.addGpus(ordinals, first));
    }

    /**
     * @param scratch an empty private folder, which the caller deletes after closing this
     * @throws Problem when there is no C compiler
     */
    public static Devices cpu(Blobs blobs, Path scratch) {
        // Half the processors are left alone, so that a timed kernel has a core of its own.
        int compilers = Runtime.getRuntime().availableProcessors() / 2;
        DeviceProcess process = start(CpuMain.class, List.of(), scratch);
        return open(new Devices(Language.C, compilers, blobs, scratch, process), devices -> devices.addCpu(process));
    }

    /** Why finalists cannot run under compute-sanitizer on this host, if it is not installed. */
    public static Optional<String> lackOfSanitizer() {
        return Sanitizer.find().isPresent() ? Optional.empty() : Optional.of(Sanitizer.MISSING);
    }

    /** One for each device. Closing the last of them stops the compilers too. */
    public List<Runner> runners() {
        return List.copyOf(runners);
    }

    /**
     * The GPUs again, as they serve campaigns that need nvcc. One that nvcc cannot compile for is left out.
     *
     * @throws Problem when that leaves none of them
     */
    public List<Runner> nvccRunners() throws InterruptedException {
        List<Runner> able = new ArrayList<>();
        DeviceFault fault = null;
        for (Map.Entry<Gpu, DeviceRunner> gpu : gpus.entrySet()) {
            try {
                Toolchain nvcc = shared.pool().nvcc();
                Gpus.requireFit(nvcc, Objects.requireNonNull(inventory), gpu.getKey());
                NvccRunner.probe(shared.pool(), shared.blobs(), gpu.getKey().arch());
                able.add(new NvccRunner(gpu.getValue(), gpu.getValue().kind().withNvcc(nvcc.version())));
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
    public void close() {
        runners.forEach(DeviceRunner::hangUp);
        processes.forEach(DeviceProcess::hangUp);
        shared.pool().close();
        runners.forEach(DeviceRunner::closeProcesses);
        processes.forEach(DeviceProcess::close);
    }

    private static Devices open(Devices devices, Opening opening) {
        boolean opened = false;
        try {
            opening.open(devices);
            opened = true;
            return devices;
        } catch (DeviceFault fault) {
            throw Problem.environment(String.valueOf(fault.getMessage()), fault);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Problem.environment("interrupted while the devices were starting", e);
        } finally {
            if (!opened) {
                devices.close();
            }
        }
    }

    private void addCpu(DeviceProcess process) throws DeviceFault, InterruptedException {
        String compiler = shared.pool().toolchain().version();
        DeviceKind kind = new DeviceKind(
                DeviceKind.Backend.CPU, Processor.model(), Processor.arch(), "none", compiler, List.of());
        runners.add(new DeviceRunner(kind, "cpu", null, process, shared));
    }

    private void addGpus(List<Integer> asked, DeviceProcess first) throws DeviceFault, InterruptedException {
        Inventory inventory = Gpus.inventory(first);
        this.inventory = inventory;
        Toolchain nvrtc = shared.pool().toolchain();
        for (Gpu gpu : Gpus.choose(inventory, asked)) {
            Gpus.requireFit(nvrtc, inventory, gpu);
            DeviceProcess process = first;
            if (!runners.isEmpty()) {
                process = start(CudaMain.class, List.of(Integer.toString(gpu.ordinal())), scratch);
                processes.add(process);
            }
            DeviceKind kind = new DeviceKind(
                    DeviceKind.Backend.CUDA, gpu.name(), gpu.arch(), inventory.driver(), nvrtc.version(), List.of());
            runners.add(new DeviceRunner(kind, "cuda:" + gpu.ordinal(), gpu, process, shared));
            gpus.put(gpu, runners.get(runners.size() - 1));
        }
    }

    private static DeviceProcess start(Class<?> main, List<String> arguments, Path scratch) {
        try {
            return new DeviceProcess(main, arguments, scratch);
        } catch (DeviceFault fault) {
            throw Problem.environment(String.valueOf(fault.getMessage()), fault);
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
