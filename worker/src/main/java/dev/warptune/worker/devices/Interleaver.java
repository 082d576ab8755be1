package dev.warptune.worker.devices;

import dev.warptune.common.content.Blobs;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.Job;
import dev.warptune.common.message.Measurement;
import dev.warptune.common.message.Report;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.workload.Language;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.Variant;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.compile.Urgency;
import dev.warptune.worker.cpu.CpuMain;
import dev.warptune.worker.cuda.CudaMain;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.BlobFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Holds final rounds between variants of two versions of a campaign, which one job cannot do. */
public final class Interleaver implements AutoCloseable {
    private static final Duration MOMENT = Duration.ofMillis(100);

    /** A round has only a few variants to compile. */
    private static final int MOST_COMPILERS = 4;

    private final DeviceKind kind;
    private final String label;
    private final Language language;
    private final Path scratch;
    private final BlobFolder blobs;
    private final CompilePool pool;
    private long rounds;

    /**
     * @param earlier gives the arrays, their contents and the right answer for all
     * @param later gives only the kernel of the later variants, which must take the same arguments
     */
    public record Round(
            Workload earlier, Variant earlierVariant, Workload later, List<Variant> laterVariants, Limits limits) {}

    /**
     * @param outcomes of the earlier variant and then the later ones; empty if the reference failed
     * @param referenceFailure null if it ran well
     */
    public record Result(List<Outcome> outcomes, Outcome.@Nullable Failed referenceFailure, List<String> warnings) {}

    /**
     * @param label of a runner of that kind, which is a GPU or the CPU
     * @param files those of both versions
     * @param scratch an empty private folder, which the caller deletes after closing this
     */
    public Interleaver(DeviceKind kind, String label, Blobs files, Path scratch) {
        this.kind = kind;
        this.label = label;
        this.scratch = scratch;
        language = kind.backend() == DeviceKind.Backend.CUDA ? Language.CUDA : Language.C;
        blobs = new BlobFolder(files, scratch);
        pool = new CompilePool(
                language, Math.min(MOST_COMPILERS, Runtime.getRuntime().availableProcessors()), blobs, scratch);
    }

    /** Each call has a new process, so that what is peculiar to one process is not measured twice. */
    public List<Result> hold(List<Round> wanted) throws DeviceFault, InterruptedException {
        boolean gpu = language == Language.CUDA;
        String ordinal = label.substring(label.indexOf(':') + 1);
        List<Entrants> all = new ArrayList<>();
        try (DeviceProcess process = gpu
                ? new DeviceProcess(CudaMain.class, List.of(ordinal), scratch)
                : new DeviceProcess(CpuMain.class, List.of(), scratch)) {
            ExclusiveDevice exclusive = new ExclusiveDevice(process, new Harness(language, kind.arch(), pool, blobs));
            Pipeline.LaunchLimits limits = gpu
                    ? Gpus.choose(Gpus.inventory(process), List.of(Integer.valueOf(ordinal)))
                            .get(0)::refusal
                    : launch -> Optional.empty();
            for (Round round : wanted) {
                all.add(new Entrants(round, limits));
            }
            // All compiling ends first, since it would disturb the times of a CPU.
            for (Entrants entrants : all) {
                entrants.awaitCode();
            }
            List<Result> results = new ArrayList<>();
            for (Entrants entrants : all) {
                results.add(entrants.measure(exclusive));
            }
            return results;
        } finally {
            all.forEach(Entrants::close);
        }
    }

    @Override
    public void close() {
        pool.close();
    }

    /** One round's variants, from their compiling to their outcomes. */
    private final class Entrants {
        private final Pipeline earlier;
        private final Pipeline later;
        private final List<Report> reports = new ArrayList<>();
        private final ResultBatcher results;
        private final List<CompiledEntry> built = new ArrayList<>();

        Entrants(Round round, Pipeline.LaunchLimits limits) throws DeviceFault {
            Job job = job(round.earlier(), 0, List.of(round.earlierVariant()), round.limits());
            results = new ResultBatcher(job, reports::add);
            earlier = new Pipeline(job, Urgency.NOW, pool, kind.arch(), limits);
            later = new Pipeline(
                    job(round.later(), 1, round.laterVariants(), round.limits()),
                    Urgency.NOW,
                    pool,
                    kind.arch(),
                    limits);
        }

        void awaitCode() throws DeviceFault, InterruptedException {
            for (Pipeline pipeline : List.of(earlier, later)) {
                while (!pipeline.isEmpty()) {
                    built.addAll(pipeline.take(MOMENT, results));
                }
            }
        }

        Result measure(ExclusiveDevice exclusive) throws DeviceFault, InterruptedException {
            try {
                // Its plan is not used, but making it adds the launches that the device refuses to the results.
                later.plan(blobs, results);
                exclusive.finalRound(earlier.plan(blobs, results), built, results);
            } catch (NoReference none) {
                return new Result(List.of(), none.failure(), List.of());
            }
            results.send();
            Report.FinalRound report = (Report.FinalRound) reports.get(0);
            List<Outcome> outcomes = report.measurements().stream()
                    .sorted(Comparator.comparingLong(Measurement::index))
                    .map(Measurement::outcome)
                    .toList();
            return new Result(outcomes, null, report.warnings());
        }

        void close() {
            earlier.close();
            later.close();
        }

        private Job job(Workload workload, int firstIndex, List<Variant> variants, Limits limits) {
            List<Job.Entry> entries = IntStream.range(0, variants.size())
                    .mapToObj(i -> new Job.Entry((long) firstIndex + i, variants.get(i)))
                    .toList();
            long number = ++rounds;
            return new Job(
                    new Job.Id("gate", 0, number), Job.Purpose.FINAL, workload, limits, entries, null, false, number);
        }
    }
}
