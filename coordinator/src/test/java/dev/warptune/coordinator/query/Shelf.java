package dev.warptune.coordinator.query;

import dev.warptune.common.campaign.Submission;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.content.Hash;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.statistics.Estimate;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.Method;
import dev.warptune.coordinator.history.Origin;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.Request;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.State;
import dev.warptune.coordinator.history.TargetId;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.history.Verdict;
import dev.warptune.coordinator.store.DataFolder;
import dev.warptune.coordinator.store.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A real store with made-up runs. A variant is P=its place; a time of NaN was never measured, and one of 0 failed. */
final class Shelf implements AutoCloseable {
    static final double NEVER = Double.NaN;
    static final double FAILS = 0;

    final Store store;
    final Queries queries;

    /** These hold for the runs that are added next. */
    String source = "first";

    String parameter = "P";
    String driver = "580";
    boolean imported;
    double halfWidth = 0.01;

    private int runs;

    Shelf(Path folder) {
        store = Store.open(new DataFolder(folder));
        queries = new Queries(store);
    }

    /**
     * Adds a fresh run of "kernel", whose fastest variant is its only finalist, and gives its id.
     *
     * @param place as in {@code H100 sm_90 n=1024,m=2}; the size may be left out
     */
    String add(String place, double... timesUs) {
        String id = "run" + runs;
        String[] words = place.split(" ", -1);
        Store.Changes changes = store.change();
        Map<Status, Long> counts = new TreeMap<>();
        List<TargetRecord.Failure> failures = new ArrayList<>();
        Verdict verdict = null;
        double least = Arrays.stream(timesUs).filter(time -> time > 0).min().orElse(-1);
        for (int p = 0; p < timesUs.length; p++) {
            double time = timesUs[p];
            if (Double.isNaN(time)) {
                continue;
            }
            Outcome outcome = time > 0
                    ? Outcome.Passed.timed(List.of(time))
                    : new Outcome.Failed(Status.WRONG_RESULT, Outcome.Phase.RUN, "as planned");
            Result result =
                    new Result(p, new Config(Map.of(parameter, new Value.Int(p))), outcome, "card", false, null);
            if (time == least && verdict == null) {
                Estimate cost = new Estimate(time, time * (1 - halfWidth), time * (1 + halfWidth));
                Pick pick =
                        new Pick(result.config(), time, List.of(cost.low(), cost.high()), Map.of(), null, null, null);
                verdict = new Verdict(pick, cost, List.of(), null, false, 1);
                result = result.confirmedAt(time);
            }
            changes.keep(new TargetId(id, 0), result);
            counts.merge(outcome.status(), 1L, Long::sum);
            if (time == FAILS) {
                failures.add(new TargetRecord.Failure(outcome.status(), result.config(), "as planned"));
            }
        }
        Config size = new Selection(null, null, Arrays.stream(words).skip(2).toList()).size();
        DeviceKind kind = new DeviceKind(DeviceKind.Backend.CUDA, words[0], words[1], driver, "cc", List.of());
        TargetRecord.Progress progress = new TargetRecord.Progress(null, counts, 0, failures);
        TargetRecord target = new TargetRecord(
                kind, 0, size, TargetRecord.Stage.DONE, progress, Duration.ZERO, verdict, List.of(), null);
        Request request = new Request(
                new Submission("kernel.yaml", new TreeMap<>(), List.of()), null, null, null, true, List.of());
        Instant created = Instant.ofEpochSecond(runs++);
        changes.save(new CampaignRecord(
                        id,
                        "kernel",
                        request,
                        false,
                        Hash.ofValues(source),
                        Hash.ofValues(source, parameter),
                        Method.TIME,
                        created,
                        State.FINISHED,
                        List.of(target),
                        List.of(),
                        imported ? new Origin("file", created, Map.of()) : null))
                .commit();
        return id;
    }

    static Selection select(@Nullable String arch, @Nullable String device, String... sizes) {
        return new Selection(arch, device, List.of(sizes));
    }

    Best best(@Nullable String arch, @Nullable String device, String... sizes) {
        return queries.best("kernel", select(arch, device, sizes), false);
    }

    Comparison compare(double withinPercent, String... sizes) {
        return queries.compare("kernel", new Comparison.Question(select(null, null, sizes), withinPercent, null));
    }

    @Override
    public void close() {
        store.close();
    }
}
