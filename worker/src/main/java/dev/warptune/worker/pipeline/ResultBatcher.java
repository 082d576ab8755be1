package dev.warptune.worker.pipeline;

import dev.warptune.common.message.Job;
import dev.warptune.common.message.Measurement;
import dev.warptune.common.message.Report;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.worker.compile.Compiled;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Gathers a job's results, so that they are reported soon but not one by one. */
final class ResultBatcher {
    private static final long GATHER_NANOS = Duration.ofMillis(25).toNanos();

    private final Job job;
    private final Consumer<Report> reports;
    private final List<Measurement> measurements = new ArrayList<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final MachineCodeReporter codeReporter = new MachineCodeReporter();
    private final boolean wanted;
    private long oldestAt;

    ResultBatcher(Job job, Consumer<Report> reports) {
        this(job, reports, true);
    }

    private ResultBatcher(Job job, Consumer<Report> reports, boolean wanted) {
        this.job = job;
        this.reports = reports;
        this.wanted = wanted;
    }

    /** For a job that is only anticipated. */
    static ResultBatcher discarded(Job job) {
        return new ResultBatcher(job, report -> {}, false);
    }

    /** For a job whose variants are only compiled here. {@code failures} receives those that do not compile. */
    static ResultBatcher ofCompiling(Job job, Consumer<Report> failures) {
        return new ResultBatcher(job, failures, false);
    }

    void compiled(long index, Compiled.Binary binary) {
        if (wanted) {
            codeReporter.compiled(index, binary);
        }
    }

    void add(long index, Outcome outcome) {
        if (measurements.isEmpty()) {
            oldestAt = System.nanoTime();
        }
        measurements.add(codeReporter.measurement(index, outcome));
        if (codeReporter.full() && job.purpose() != Job.Purpose.FINAL) {
            send();
        }
    }

    void warn(Collection<String> more) {
        warnings.addAll(more);
    }

    void sendIfDue() {
        if (job.purpose() != Job.Purpose.FINAL && System.nanoTime() - oldestAt >= GATHER_NANOS) {
            send();
        }
    }

    void send() {
        if (job.purpose() == Job.Purpose.FINAL) {
            reports.accept(new Report.FinalRound(job.id(), measurements, List.copyOf(warnings)));
        } else if (!measurements.isEmpty()) {
            reports.accept(new Report.Screened(job.id(), measurements, List.copyOf(warnings)));
        }
        measurements.clear();
        codeReporter.sent();
    }
}
