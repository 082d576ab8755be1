package dev.warptune.worker.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.warptune.common.message.Job;
import dev.warptune.common.message.Measurement;
import dev.warptune.common.message.Report;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.worker.pipeline.OpenDevices;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** What every back end must do. A back end's test extends this. */
@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
public abstract class RunnerContract {
    /** A subclass opens them before all its tests. */
    protected OpenDevices devices;

    /** A screening job with a few entries that pass and at least one that fails. */
    protected abstract Job job();

    /** What an entry of {@link #job} must come to. */
    protected abstract Status expected(Job.Entry entry);

    @Test
    public void everyEntryIsReportedOnceWithItsStatus() throws Exception {
        Job job = job();
        assertEachOnce(job, run(job));
    }

    @Test
    public void anIsolatedJobIsScreened() throws Exception {
        Job job = with(job(), Job.Purpose.ISOLATE, 7, job().entries().subList(0, 1));

        List<Report> reports = run(job);

        assertThat(reports).hasOnlyElementsOfType(Report.Screened.class);
        assertEachOnce(job, reports);
    }

    @Test
    public void anAnticipatedJobIsStillReportedInFullWhateverItsGrouping() throws Exception {
        Job whole = job();
        runner().anticipate(whole);
        for (Job.Entry entry : whole.entries()) {
            Job single = with(whole, Job.Purpose.SCREEN, 100 + entry.index(), List.of(entry));
            assertEachOnce(single, run(single));
        }
    }

    @Test
    public void jobsOnAllLanesAtOnceEachGetTheirOwnResults() throws Exception {
        ExecutorService lanes = Executors.newFixedThreadPool(runner().lanes());
        try {
            Map<Job, Future<List<Report>>> runs = new HashMap<>();
            for (int lane = 0; lane <= runner().lanes(); lane++) {
                Job job = with(job(), Job.Purpose.SCREEN, lane, job().entries());
                runs.put(job, lanes.submit(() -> run(job)));
            }
            for (Map.Entry<Job, Future<List<Report>>> run : runs.entrySet()) {
                assertEachOnce(run.getKey(), run.getValue().get());
            }
        } finally {
            lanes.shutdownNow();
        }
    }

    @Test
    public void aFinalRoundIsOneReportInWhichAllWhoPassHaveEquallyManySamples() throws Exception {
        Job job = with(job(), Job.Purpose.FINAL, 9, job().entries());

        List<Report> reports = run(job);

        assertThat(reports).singleElement().isInstanceOf(Report.FinalRound.class);
        assertEachOnce(job, reports);
        Set<Integer> counts = measurements(reports).stream()
                .map(Measurement::outcome)
                .filter(Outcome.Passed.class::isInstance)
                .map(passed -> ((Outcome.Passed) passed).samplesUs().size())
                .collect(Collectors.toSet());
        assertThat(counts).singleElement().satisfies(count -> assertThat(count).isGreaterThanOrEqualTo(6));
    }

    @AfterAll
    public void closeDevices() {
        devices.close();
    }

    protected final Runner runner() {
        return devices.runners().get(0);
    }

    protected final List<Report> run(Job job) throws DeviceFault, InterruptedException {
        List<Report> reports = new ArrayList<>();
        runner().run(job, reports::add);
        return reports;
    }

    protected static List<Measurement> measurements(List<Report> reports) {
        List<Measurement> all = new ArrayList<>();
        for (Report report : reports) {
            assertThat(report).isInstanceOfAny(Report.Screened.class, Report.FinalRound.class);
            all.addAll(
                    report instanceof Report.Screened screened
                            ? screened.measurements()
                            : ((Report.FinalRound) report).measurements());
        }
        return all;
    }

    private static Job with(Job job, Job.Purpose purpose, long number, List<Job.Entry> entries) {
        return new Job(
                new Job.Id(job.id().campaign(), 0, number),
                purpose,
                job.workload(),
                job.limits(),
                entries,
                null,
                true,
                42);
    }

    private void assertEachOnce(Job job, List<Report> reports) {
        assertThat(reports).allMatch(report -> report.job().equals(job.id()));
        assertThat(measurements(reports))
                .extracting(
                        Measurement::index, measurement -> measurement.outcome().status())
                .containsExactlyInAnyOrderElementsOf(job.entries().stream()
                        .map(each -> tuple(each.index(), expected(each)))
                        .toList());
    }
}
