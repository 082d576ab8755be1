package dev.warptune.worker.pipeline;

import dev.warptune.common.Internal;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.message.Job;
import dev.warptune.common.message.Report;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.Variant;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.compile.Urgency;
import dev.warptune.worker.measure.Probe;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.BlobFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs one variant once, with no coordinator and no store, and saves its arrays. */
@Internal
public final class BaselineRun {
    private static final Duration MOMENT = Duration.ofMillis(100);

    private final HardwareBackend backend;
    private final List<Integer> ordinals;
    private final BlobFolder blobs;
    private final Path scratch;

    /**
     * @param device as {@code --device} takes it; of several, the first is used
     * @param scratch an empty private folder, which the caller deletes
     */
    public BaselineRun(HardwareBackend backend, String device, Blobs files, Path scratch) {
        this.backend = backend;
        this.scratch = scratch;
        ordinals = backend.ordinals(List.of(device));
        blobs = new BlobFolder(files, scratch);
    }

    /** Writes NAME.npy in the folder for each array, unless the variant fails. */
    public Optional<Outcome.Failed> save(Workload workload, Variant variant, Limits limits, Path folder)
            throws DeviceFault, InterruptedException {
        Job job = new Job(
                new Job.Id("run", 0, 1),
                Job.Purpose.FINAL,
                withoutReference(workload),
                limits,
                List.of(new Job.Entry(0L, variant)),
                null,
                false,
                1L);
        int first = ordinals.stream().findFirst().orElse(0);
        try (CompilePool pool = new CompilePool(backend.toolchains(), 1, blobs, scratch)) {
            Hardware hardware;
            try (DeviceProcess process = backend.start(first, scratch)) {
                hardware = backend.find(process, ordinals).get(0);
                if (hardware.ordinal() == first) {
                    return save(job, pool, process, hardware, folder);
                }
            }
            // The back end's bare name need not stand for device 0: OpenCL prefers a GPU.
            try (DeviceProcess process = backend.start(hardware.ordinal(), scratch)) {
                return save(job, pool, process, hardware, folder);
            }
        }
    }

    private Optional<Outcome.Failed> save(
            Job job, CompilePool pool, DeviceProcess process, Hardware hardware, Path folder)
            throws DeviceFault, InterruptedException {
        ExclusiveDevice device = new ExclusiveDevice(process, new Harness(backend, hardware.target(), pool, blobs));
        List<Report> reports = new ArrayList<>();
        ResultBatcher results = new ResultBatcher(job, reports::add);
        try (Pipeline pipeline = new Pipeline(job, Urgency.NOW, pool, hardware)) {
            List<CompiledEntry> built = new ArrayList<>();
            while (!pipeline.isEmpty()) {
                built.addAll(pipeline.take(MOMENT, results));
            }
            JobSetup plan = pipeline.plan(blobs, results);
            if (built.isEmpty()) {
                results.send();
                Report.FinalRound refusal = (Report.FinalRound) reports.get(0);
                return Optional.of(
                        (Outcome.Failed) refusal.measurements().get(0).outcome());
            }
            return device.probe(plan, built, Probe.saving(folder), false).values().stream()
                    .findFirst();
        } catch (NoReference none) {
            return Optional.of(none.failure());
        }
    }

    /** Nothing is compared, so the reference need not run. */
    private static Workload withoutReference(Workload workload) {
        return new Workload(
                workload.language(),
                workload.kernel(),
                workload.arguments(),
                workload.constants(),
                null,
                workload.timing(),
                workload.structs(),
                workload.generated());
    }
}
