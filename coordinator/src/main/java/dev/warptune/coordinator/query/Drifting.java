package dev.warptune.coordinator.query;

import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.statistics.Estimate;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.TargetRecord;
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
final class Drifting {
    private final Store store;
    private final Derived derived;
    private final double tolerancePercent;
    private final Set<String> warnings = new LinkedHashSet<>();

    Drifting(Store store, Derived derived, double tolerancePercent) {
        Drift.requireTolerance(tolerancePercent);
        this.store = store;
        this.derived = derived;
        this.tolerancePercent = tolerancePercent;
    }

    Drift between(Runs before, Runs after, Selection selection) {
        return of(Standing.preferred(before.matching(selection)), after, Standing.preferred(after.matching(selection)));
    }

    /** @param history all that has the run's name */
    Drift sincePrevious(Runs history, Runs run, Selection selection) {
        List<Standing> later = run.matching(selection);
        Map<List<Object>, Standing> earlier = new LinkedHashMap<>();
        Set<List<Object>> places = later.stream().map(Drifting::place).collect(Collectors.toSet());
        history.all().stream()
                .takeWhile(other -> !other.id().equals(run.name()))
                .flatMap(other -> Standing.of(List.of(other)).stream())
                .filter(other -> other.source() == later.get(0).source() && places.contains(place(other)))
                .filter(other -> other.anyPassed() && other.newest().stage() == TargetRecord.Stage.DONE)
                .forEach(other -> earlier.put(place(other), other));
        if (earlier.isEmpty()) {
            throw Problem.noAnswer("no run of " + history.name() + " before " + run.name() + " has a winner on:"
                    + Standing.listed(later));
        }
        return of(List.copyOf(earlier.values()), run, later);
    }

    private Drift of(List<Standing> before, Runs runs, List<Standing> after) {
        Stream.concat(before.stream(), after.stream())
                .filter(standing -> standing.search().target().stage() != TargetRecord.Stage.DONE)
                .findFirst()
                .ifPresent(early -> {
                    throw Problem.noAnswer("the run " + early.run().id() + " has not finished on " + early.described()
                            + ": it is " + early.run().state());
                });
        Map<List<Object>, Standing> later = new LinkedHashMap<>();
        after.forEach(standing -> later.put(place(standing), standing));
        if (before.stream().map(Drifting::place).noneMatch(later::containsKey)) {
            throw Problem.noAnswer("the two have no device and size in common. The earlier has:"
                    + Standing.listed(before) + "\nThe later has:" + Standing.listed(after));
        }
        List<Drift.Change> changes = new ArrayList<>();
        before.forEach(standing -> changes.add(change(runs, standing, standing, later.remove(place(standing)))));
        later.values().forEach(standing -> changes.add(change(runs, standing, null, standing)));
        boolean regressed = changes.stream()
                .anyMatch(
                        change -> change.finding() == Drift.Finding.SLOWER || change.finding() == Drift.Finding.BROKEN);
        return new Drift(tolerancePercent, regressed, changes, List.copyOf(warnings));
    }

    private Drift.Change change(Runs runs, Standing place, @Nullable Standing before, @Nullable Standing after) {
        Standing.Answer was = before == null ? null : before.answer(store).orElse(null);
        Standing.Answer is = after == null ? null : after.answer(store).orElse(null);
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
        Cell kept = Lineup.of(store, derived, runs, List.of(after))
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

    private static List<Object> place(Standing standing) {
        return List.of(standing.device(), standing.arch(), standing.size());
    }

    /** A stored interval may cover only the noise within its own process. */
    private static Estimate estimate(Standing.Answer answer, boolean byCost) {
        Pick best = answer.verdict().best();
        Estimate stored = byCost
                ? answer.verdict().cost()
                : new Estimate(
                        best.timeUs(),
                        best.intervalUs().get(0),
                        best.intervalUs().get(1));
        return answer.run().target().kind().backend() == DeviceKind.Backend.CUDA
                ? stored.acrossGpuProcesses(best.timeUs())
                : stored;
    }

    private static Drift.@Nullable Winner winner(Standing.@Nullable Answer answer) {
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
