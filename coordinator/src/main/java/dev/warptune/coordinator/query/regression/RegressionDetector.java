package dev.warptune.coordinator.query.regression;

import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.statistics.Estimate;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.query.Cell;
import dev.warptune.coordinator.query.Drift;
import dev.warptune.coordinator.query.Selection;
import dev.warptune.coordinator.query.compare.SlowdownMatrix;
import dev.warptune.coordinator.query.results.CurrentResults;
import dev.warptune.coordinator.query.results.QueryCache;
import dev.warptune.coordinator.query.results.Runs;
import dev.warptune.coordinator.store.Costs;
import dev.warptune.coordinator.store.Store;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a later run against an earlier one. */
public final class RegressionDetector {
    private final Store store;
    private final QueryCache cache;
    private final double tolerancePercent;
    private final Set<String> warnings = new LinkedHashSet<>();

    public RegressionDetector(Store store, QueryCache cache, double tolerancePercent) {
        Drift.requireTolerance(tolerancePercent);
        this.store = store;
        this.cache = cache;
        this.tolerancePercent = tolerancePercent;
    }

    public Drift between(Runs before, Runs after, Selection selection) {
        return of(
                CurrentResults.preferred(before.matching(selection)),
                after,
                CurrentResults.preferred(after.matching(selection)));
    }

    /** @param history all runs with the same name as {@code run} */
    public Drift sincePrevious(Runs history, Runs run, Selection selection) {
        List<CurrentResults> later = run.matching(selection);
        Map<List<Object>, CurrentResults> earlier = new LinkedHashMap<>();
        Set<List<Object>> places = later.stream().map(RegressionDetector::place).collect(Collectors.toSet());
        history.all().stream()
                .takeWhile(other -> !other.id().equals(run.name()))
                .flatMap(other -> CurrentResults.of(List.of(other)).stream())
                .filter(other -> other.source() == later.get(0).source() && places.contains(place(other)))
                .filter(other -> other.anyPassed() && other.newest().stage() == TargetRecord.Stage.DONE)
                .forEach(other -> earlier.put(place(other), other));
        if (earlier.isEmpty()) {
            throw Problem.noAnswer("no run of " + history.name() + " before " + run.name() + " has a winner on:"
                    + CurrentResults.listed(later));
        }
        return of(List.copyOf(earlier.values()), run, later);
    }

    private Drift of(List<CurrentResults> before, Runs runs, List<CurrentResults> after) {
        Stream.concat(before.stream(), after.stream())
                .filter(current -> current.search().target().stage() != TargetRecord.Stage.DONE)
                .findFirst()
                .ifPresent(early -> {
                    throw Problem.noAnswer("the run " + early.run().id() + " has not finished on " + early.described()
                            + ": it is " + early.run().state());
                });
        Map<List<Object>, CurrentResults> later = new LinkedHashMap<>();
        after.forEach(current -> later.put(place(current), current));
        if (before.stream().map(RegressionDetector::place).noneMatch(later::containsKey)) {
            throw Problem.noAnswer("the two have no device and size in common. The earlier has:"
                    + CurrentResults.listed(before) + "\nThe later has:" + CurrentResults.listed(after));
        }
        List<Drift.Change> changes = new ArrayList<>();
        before.forEach(current -> changes.add(change(runs, current, current, later.remove(place(current)))));
        later.values().forEach(current -> changes.add(change(runs, current, null, current)));
        boolean regressed = changes.stream()
                .anyMatch(
                        change -> change.finding() == Drift.Finding.SLOWER || change.finding() == Drift.Finding.BROKEN);
        return new Drift(tolerancePercent, regressed, changes, List.copyOf(warnings));
    }

    private Drift.Change change(
            Runs runs, CurrentResults place, @Nullable CurrentResults before, @Nullable CurrentResults after) {
        CurrentResults.Answer was = before == null ? null : before.answer(store).orElse(null);
        CurrentResults.Answer is = after == null ? null : after.answer(store).orElse(null);
        if (after == null || was == null || is == null) {
            Drift.Finding finding = after == null
                    ? Drift.Finding.ABSENT
                    : was != null ? Drift.Finding.BROKEN : is != null ? Drift.Finding.ADDED : Drift.Finding.SAME;
            return new Drift.Change(
                    place.device(),
                    place.arch(),
                    place.size(),
                    finding,
                    winner(was),
                    winner(is),
                    null,
                    List.of(),
                    null);
        }
        boolean byCost =
                was.run().campaign().objective().equals(is.run().campaign().objective());
        Estimate earlier = estimate(was, byCost);
        Estimate later = estimate(is, byCost);
        double low = later.low() / earlier.high();
        double high = later.high() / earlier.low();
        Cell kept = SlowdownMatrix.of(store, cache, runs, List.of(after))
                .cells(Costs.key(was.verdict().best().config()))
                .get(0);
        double limit = 1 + tolerancePercent / 100;
        Drift.Finding finding =
                low > limit ? Drift.Finding.SLOWER : high < 1 / limit ? Drift.Finding.FASTER : Drift.Finding.SAME;
        if (!byCost) {
            warnings.add("the two have different objectives, so their winners are compared by time");
        }
        if (was.run().id().equals(is.run().id())) {
            warnings.add("on " + place.described() + ", both are the run "
                    + is.run().campaign().id());
        } else if (after.search().target().progress().reused()
                == after.search().target().progress().done()) {
            warnings.add("the later run took all its results from the store; --fresh measures them again");
        }
        if (finding == Drift.Finding.SAME && later.value() > earlier.value() * limit) {
            warnings.add(place.described() + " seems slower, but by too little to tell from the noise of two runs;"
                    + " `warptune gate` times both versions in one");
        }
        return new Drift.Change(
                place.device(),
                place.arch(),
                place.size(),
                kept.status() == null || kept.status() == Status.PASSED ? finding : Drift.Finding.BROKEN,
                winner(was),
                winner(is),
                later.value() / earlier.value(),
                List.of(low, high),
                kept);
    }

    private static List<Object> place(CurrentResults current) {
        return List.of(current.device(), current.arch(), current.size());
    }

    /** Widens a GPU's stored interval, which may cover only the noise within one process. */
    private static Estimate estimate(CurrentResults.Answer answer, boolean byCost) {
        Pick best = answer.verdict().best();
        Estimate stored = byCost
                ? answer.verdict().cost()
                : new Estimate(
                        best.timeUs(),
                        best.intervalUs().get(0),
                        best.intervalUs().get(1));
        return answer.run().target().kind().backend().timesLaunches()
                ? stored.acrossGpuProcesses(best.timeUs())
                : stored;
    }

    private static Drift.@Nullable Winner winner(CurrentResults.@Nullable Answer answer) {
        if (answer == null) {
            return null;
        }
        DeviceKind kind = answer.run().target().kind();
        return new Drift.Winner(
                answer.run().campaign().id(),
                kind.driver(),
                kind.compiler(),
                answer.verdict().best());
    }
}
