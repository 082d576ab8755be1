package dev.warptune.coordinator.query;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.space.Space;
import dev.warptune.common.statistics.Estimate;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.history.Verdict;
import dev.warptune.coordinator.store.Costs;
import dev.warptune.coordinator.store.Store;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** Chooses the config for a match: one device's winner, or the least worst slowdown over an architecture's devices. */
final class Choice {
    private final Store store;
    private final Derived derived;
    private final Runs runs;
    private final Match match;
    private final List<String> warnings = new ArrayList<>();

    Choice(Store store, Derived derived, Runs runs, Match match) {
        this.store = store;
        this.derived = derived;
        this.runs = runs;
        this.match = match;
    }

    /** @param notes warnings about the question rather than the answer */
    Best best(List<String> notes) {
        warnings.addAll(notes);
        Predicate<Config> allowed = allowedAtTheSizeAsked();
        if (match.standings().size() == 1) {
            Standing only = match.standings().get(0);
            Standing.Answer answer = only.answer(store).orElseThrow(() -> runs.nothingPassed(only));
            Verdict verdict = answer.verdict();
            if (allowed.test(verdict.best().config())) {
                warnings.addAll(only.warnings(answer));
                Cell cell = new Cell(
                        only.device(),
                        Status.PASSED,
                        verdict.best().timeUs(),
                        1.0,
                        !verdict.confirmed() && !only.imported());
                List<Pick> ties = verdict.ties().stream()
                        .filter(tie -> allowed.test(tie.config()))
                        .toList();
                return best(answer, verdict.best(), ties, List.of(cell), verdict.confirmed());
            }
            warnings.add("the winner there, " + verdict.best().config() + ", breaks a constraint at " + match.size()
                    + "; this is the best that does not");
        }
        return across(Lineup.of(store, derived, runs, match.standings()), allowed);
    }

    private Best across(Lineup lineup, Predicate<Config> allowed) {
        long key = lineup.portable(each -> match.size().values().isEmpty() || allowed.test(lineup.config(each)))
                .orElseThrow(() -> Problem.noAnswer("every measured config of " + runs.name() + " fails on one of these"
                        + (match.size().values().isEmpty() ? "" : ", or breaks a constraint at " + match.size()) + ":"
                        + Standing.listed(match.standings())))
                .key();
        warnings.addAll(lineup.warnings());
        List<Cell> cells = lineup.cells(key);
        Slowdowns worst = lineup.devices().stream()
                .filter(device -> Double.isFinite(device.of(key)))
                .max(Comparator.comparingDouble(device -> device.of(key)))
                .orElseThrow();
        String fill = worst.standing().imported() ? "" : "; `warptune compare " + runs.name() + " --fill` measures it";
        cells.stream()
                .filter(cell -> cell.status() == null)
                .forEach(cell -> warnings.add("this config was never measured on " + cell.device() + fill));
        cells.stream()
                .filter(Cell::screened)
                .forEach(cell -> warnings.add("this config was only screened on " + cell.device() + fill));
        boolean complete = cells.stream().allMatch(cell -> cell.status() != null);
        if (complete
                && !fill.isEmpty()
                && lineup.devices().stream()
                        .anyMatch(row -> lineup.devices().stream()
                                .anyMatch(column -> Double.isNaN(
                                        column.of(Costs.key(row.winner().config())))))) {
            warnings.add("one device's winner may do better, but another has never run it" + fill);
        }
        lineup.devices().stream()
                .flatMap(device -> device.standing().warnings(device.answer()).stream())
                .distinct()
                .forEach(warnings::add);
        boolean confirmed = complete
                && cells.stream().noneMatch(Cell::screened)
                && lineup.devices().stream()
                        .allMatch(device -> device.answer().verdict().confirmed());
        return best(worst.answer(), worst.pick(key).orElseGet(() -> pick(worst, key)), List.of(), cells, confirmed);
    }

    private Predicate<Config> allowedAtTheSizeAsked() {
        if (match.size().values().isEmpty()) {
            return config -> true;
        }
        Standing standing = match.standings().get(0);
        Map<String, Value> size = new LinkedHashMap<>(standing.size().values());
        size.putAll(match.size().values());
        String unchecked = "the campaign's constraints could not be checked at " + match.size();
        Optional<Space> space;
        try {
            space = derived.instance(standing.run(), standing.size()).map(tuned -> tuned.spaceAt(new Config(size)));
        } catch (Problem impossible) {
            warnings.add(unchecked + ": " + impossible.getMessage());
            return config -> true;
        }
        if (space.isEmpty()) {
            warnings.add(unchecked);
        }
        return config -> space.filter(there -> there.indexOf(config).isEmpty()).isEmpty();
    }

    /** A final round keeps intervals only for its winner and the ties, so this one is as wide as screening's. */
    private Pick pick(Slowdowns device, long key) {
        Result result = device.result(key).orElseThrow();
        Outcome.Passed passed = (Outcome.Passed) result.outcome();
        Estimate screening = Estimate.of(passed.samplesUs());
        double timeUs = Objects.requireNonNull(result.timeUs());
        double scale = timeUs / screening.value();
        Map<String, Double> metrics = device.winner().metrics().isEmpty()
                ? Map.of()
                : derived.instance(device.standing().run(), device.standing().size())
                        .map(instance -> instance.metrics(result.config(), timeUs / 1e6))
                        .orElse(Map.of());
        return new Pick(
                result.config(),
                timeUs,
                List.of(screening.low() * scale, screening.high() * scale),
                metrics,
                null,
                null,
                null);
    }

    private Best best(Standing.Answer answer, Pick pick, List<Pick> ties, List<Cell> cells, boolean confirmed) {
        TargetRecord target = answer.run().target();
        return new Best(
                pick.config(),
                pick.timeUs(),
                pick.intervalUs(),
                pick.metrics(),
                target.kind().device(),
                target.kind().arch(),
                target.size(),
                match.kind().toString(),
                answer.run().campaign().id(),
                confirmed,
                target.kind().replayed(),
                answer.run().campaign().importedFrom(),
                ties,
                List.copyOf(warnings),
                match.fallback(),
                cells,
                cells.stream()
                        .map(Cell::slowdown)
                        .filter(Objects::nonNull)
                        .max(Double::compare)
                        .orElseThrow());
    }
}
