package dev.warptune.worker.devices;

import dev.warptune.common.content.Blobs;
import dev.warptune.common.json.Json;
import dev.warptune.common.message.Job;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Language;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.Variant;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.cuda.CudaMain;
import dev.warptune.worker.cuda.Gpu;
import dev.warptune.worker.cuda.ProfiledMain;
import dev.warptune.worker.process.Jvm;
import dev.warptune.worker.profile.Nsight;
import dev.warptune.worker.profile.Stall;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.BlobFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Compiles variants as a job would, and runs each under Nsight Compute. */
public final class Profiler implements AutoCloseable {
    /** The profiler runs a kernel several times, and saves and restores its memory in between. */
    private static final int PASSES = 20;

    private static final Duration SETTING_UP = Duration.ofMinutes(10);

    private final Nsight nsight;
    private final Gpu gpu;
    private final Path scratch;
    private final BlobFolder blobs;
    private final CompilePool pool;

    private Profiler(Nsight nsight, Gpu gpu, Blobs files, Path scratch) {
        this.nsight = nsight;
        this.gpu = gpu;
        this.scratch = scratch;
        blobs = new BlobFolder(files, scratch);
        pool = new CompilePool(Language.CUDA, 1, blobs, scratch);
    }

    /**
     * @param model of the GPU that the variants were measured on, since they stall for other reasons on another
     * @param scratch an empty private folder, which the caller deletes after closing this
     */
    public static Profiler open(Nsight nsight, String model, Blobs files, Path scratch) throws InterruptedException {
        // With an ordinal that no GPU has, the process lists them all and uses none.
        try (DeviceProcess process =
                new DeviceProcess(CudaMain.class, List.of(Integer.toString(Integer.MAX_VALUE)), scratch)) {
            List<Gpu> gpus = Gpus.inventory(process).gpus();
            Gpu gpu = gpus.stream()
                    .filter(each -> each.name().equals(model))
                    .findFirst()
                    .orElseThrow(() -> new DeviceFault("it has only "
                            + gpus.stream().map(Gpu::name).distinct().collect(Collectors.joining(", "))));
            return new Profiler(nsight, gpu, files, scratch);
        } catch (DeviceFault fault) {
            throw Problem.environment(
                    "--profile needs " + model + " on this machine, but: " + fault.getMessage(), fault);
        }
    }

    public List<Stall> stalls(Workload workload, Variant variant, Limits limits)
            throws IOException, InterruptedException {
        Job job = new Job(
                new Job.Id("profile", 0, 0),
                Job.Purpose.SCREEN,
                workload,
                limits,
                List.of(new Job.Entry(0, variant)),
                null,
                false,
                0);
        try {
            CompiledJob compiled = new CompiledJob.Compilers(pool, blobs, gpu.arch(), gpu::refusal).compile(job);
            Outcome.Failed failed = compiled.failures().get(0L);
            if (failed != null) {
                throw new DeviceFault(failed.message());
            }
            List<CompiledEntry> built = compiled.entries();
            return nsight.stalls(
                    program(compiled.plan(), built),
                    built.get(0).candidate().program().entry(),
                    workload.timing().cache(),
                    SETTING_UP.plus(limits.run().multipliedBy(PASSES)),
                    scratch);
        } catch (NoReference none) {
            throw Problem.environment(
                    "the reference fails on this machine: " + none.failure().message(), none);
        } catch (DeviceFault fault) {
            throw Problem.environment("cannot profile " + variant.config() + " here: " + fault.getMessage(), fault);
        }
    }

    @Override
    public void close() {
        pool.close();
    }

    private ProcessBuilder program(JobSetup plan, List<CompiledEntry> built)
            throws IOException, DeviceFault, InterruptedException {
        Path folder = Files.createTempDirectory(scratch.toAbsolutePath(), "profiled");
        List<String> files = new ArrayList<>();
        for (byte[] content : List.of(
                new byte[0],
                Json.write(gpu),
                new Harness(Language.CUDA, gpu.arch(), pool, blobs).image(),
                Json.write(plan.request(built, null)))) {
            files.add(
                    Files.write(folder.resolve("file" + files.size()), content).toString());
        }
        return Jvm.launcher(ProfiledMain.class, files, Map.of(), folder);
    }
}
