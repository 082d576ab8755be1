package dev.warptune.worker.pipeline;

import dev.warptune.common.message.Job;
import dev.warptune.common.message.Report;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.compile.Urgency;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.BlobFolder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A job whose entries have all been through the compilers.
 *
 * @param failures by index, for the entries that did not compile or that the device cannot launch
 */
public record CompiledJob(JobSetup plan, List<CompiledEntry> entries, Map<Long, Outcome.Failed> failures) {
    private static final Duration MOMENT = Duration.ofMillis(100);

    /** Compiles for one device. */
    public record Compilers(CompilePool pool, BlobFolder blobs, Hardware hardware) {

        public CompiledJob compile(Job job) throws NoReference, DeviceFault, InterruptedException {
            Map<Long, Outcome.Failed> failures = new HashMap<>();
            ResultBatcher results = ResultBatcher.ofCompiling(
                    job,
                    report -> ((Report.Screened) report)
                            .measurements()
                            .forEach(each -> failures.put(each.index(), (Outcome.Failed) each.outcome())));
            try (Pipeline pipeline = new Pipeline(job, Urgency.NOW, pool, hardware)) {
                JobSetup plan = pipeline.plan(blobs, results);
                List<CompiledEntry> built = new ArrayList<>();
                while (!pipeline.isEmpty()) {
                    built.addAll(pipeline.take(MOMENT, results));
                }
                results.send();
                built.sort(Comparator.comparingLong(CompiledEntry::index));
                return new CompiledJob(plan, built, failures);
            }
        }
    }
}
