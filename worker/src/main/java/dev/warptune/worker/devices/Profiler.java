package dev.warptune.worker.devices;

import dev.warptune.common.content.Blobs;
import dev.warptune.common.json.Json;
import dev.warptune.common.message.Job;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.Variant;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.cuda.CudaBackend;
import dev.warptune.worker.cuda.CudaHardware;
import dev.warptune.worker.cuda.ProfiledMain;
import dev.warptune.worker.pipeline.CompiledEntry;
import dev.warptune.worker.pipeline.CompiledJob;
import dev.warptune.worker.pipeline.DeviceProcess;
import dev.warptune.worker.pipeline.HardwareBackend;
import dev.warptune.worker.pipeline.Harness;
import dev.warptune.worker.pipeline.JobSetup;
import dev.warptune.worker.pipeline.NoReference;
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

    private static final CudaBackend CUDA = new CudaBackend();

    private static final Duration SETTING_UP = Duration.ofMinutes(10);

    private final Nsight nsight;
    private final CudaHardware gpu;
    private final Path scratch;
    private final BlobFolder blobs;
    private final CompilePool pool;

    private Profiler(Nsight nsight, CudaHardware gpu, Blobs files, Path scratch) {
        this.nsight = nsight;
        this.gpu = gpu;
        this.scratch = scratch;
        blobs = new BlobFolder(files, scratch);
        pool = new CompilePool(CUDA.toolchains(), 1, blobs, scratch);
    }

    /**
     * @param model the GPU model that the variants were measured on, since stalls differ between models
     * @param scratch an empty private folder, which the caller deletes after closing this
     */
    public static Profiler open(Nsight nsight, String model, Blobs files, Path scratch) throws InterruptedException {
        try (DeviceProcess process = CUDA.start(HardwareBackend.NO_ORDINAL, scratch)) {
            List<CudaHardware> gpus = CudaBackend.gpus(process);
            CudaHardware gpu = gpus.stream()
                    .filter(each -> each.model().equals(model))
                    .findFirst()
                    .orElseThrow(() -> new DeviceFault("it has only "
                            + gpus.stream().map(CudaHardware::model).distinct().collect(Collectors.joining(", "))));
            return new Profiler(nsight, gpu, files, scratch);
        } catch (DeviceFault fault) {
            throw Problem.environment(
                    "--profile needs " + model + " on this machine, but: " + fault.getMessage(), fault);
        }
    }

    public List<Stall> stalls(Workload workload, Variant variant, Limits limits)
            throws IOException, InterruptedException {
        return stalls(workload, variant, 0, limits);
    }

    /** @param step its place among the steps that the variant runs */
    public List<Stall> stalls(Workload workload, Variant variant, int step, Limits limits)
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
            CompiledJob compiled = new CompiledJob.Compilers(pool, blobs, gpu).compile(job);
            Outcome.Failed failed = compiled.failures().get(0L);
            if (failed != null) {
                throw new DeviceFault(failed.message());
            }
            List<CompiledEntry> built = compiled.entries();
            return nsight.stalls(
                    program(compiled.plan(), built),
                    built.get(0).candidate().programs().get(step).entry(),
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
                Json.write(gpu.gpu()),
                new Harness(CUDA, gpu.arch(), pool, blobs).image(),
                Json.write(plan.request(built, null)))) {
            files.add(
                    Files.write(folder.resolve("file" + files.size()), content).toString());
        }
        return Jvm.launcher(ProfiledMain.class, files, Map.of(), folder);
    }
}
