package dev.warptune.worker.replay;

import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.Job;
import dev.warptune.common.message.Measurement;
import dev.warptune.common.message.Report;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.recording.Recording;
import dev.warptune.common.statistics.StoppingRule;
import dev.warptune.worker.runner.Runner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Looks each variant up by its config. Source, size and arguments play no part. */
public final class ReplayRunner implements Runner {
    private static final Duration REPORT_INTERVAL = Duration.ofMillis(250);

    private final Recording recording;
    private final String label;
    private final Duration delay;
    private final DeviceKind kind;

    /** @param delay spent on each variant */
    public ReplayRunner(Recording recording, String label, Duration delay) {
        this.recording = recording;
        this.label = label;
        this.delay = delay;
        kind = new DeviceKind(
                DeviceKind.Backend.REPLAY,
                recording.device(),
                recording.arch(),
                "recording " + recording.content().brief(),
                "no compiler",
                recording.parameters());
    }

    @Override
    public DeviceKind kind() {
        return kind;
    }

    @Override
    public String label() {
        return label;
    }

    @Override
    public int lanes() {
        return 1;
    }

    @Override
    public void anticipate(Job job) {}

    @Override
    public void run(Job job, Consumer<Report> reports) throws InterruptedException {
        boolean finalRound = job.purpose() == Job.Purpose.FINAL;
        List<String> warnings = List.of("replayed from a recording, not measured");
        List<Measurement> found = new ArrayList<>();
        long due = System.nanoTime();
        long reportedAt = due;
        for (Job.Entry entry : job.entries()) {
            due += finalRound ? 0 : delay.toNanos();
            TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
            Outcome outcome = recording.outcome(entry.variant().config());
            if (finalRound && outcome instanceof Outcome.Passed passed) {
                // A recording has no noise to measure: every round gives its one time.
                outcome = Outcome.Passed.timed(Collections.nCopies(
                        StoppingRule.MIN_ROUNDS, passed.samplesUs().get(0)));
            }
            found.add(new Measurement(entry.index(), outcome));
            if (due - reportedAt >= REPORT_INTERVAL.toNanos()) {
                reports.accept(new Report.Screened(job.id(), found, warnings));
                found.clear();
                reportedAt = due;
            }
        }
        if (finalRound) {
            reports.accept(new Report.FinalRound(job.id(), found, warnings));
        } else if (!found.isEmpty()) {
            reports.accept(new Report.Screened(job.id(), found, warnings));
        }
    }

    @Override
    public void close() {}
}
