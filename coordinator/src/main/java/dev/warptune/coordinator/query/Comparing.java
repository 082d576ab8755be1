package dev.warptune.coordinator.query;

import dev.warptune.common.config.Config;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.store.Costs;
import dev.warptune.coordinator.store.Store;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sets a campaign's devices side by side. */
final class Comparing {
    private final Derived derived;
    private final Runs runs;
    private final Comparison.Question question;
    private final List<String> warnings = new ArrayList<>();
    private final List<Config> sizes;
    private final Config size;
    private final Lineup lineup;

    Comparing(Store store, Derived derived, Runs runs, Comparison.Question question) {
        this.derived = derived;
        this.runs = runs;
        this.question = question;
        Selection selection = question.selection();
        List<Standing> matches = runs.matching(selection);
        List<Standing> chosen = ofOneOrigin(matches);
        List<Standing> atAnySize =
                runs.matching(new Selection(selection.arch(), selection.device(), List.of())).stream()
                        .filter(standing ->
                                standing.precedence() == chosen.get(0).precedence())
                        .toList();
        sizes = atAnySize.stream().map(Standing::size).distinct().toList();
        size = commonestSize(chosen);
        lineup = Lineup.of(store, derived, runs, atTheSize(atAnySize));
        warnings.addAll(lineup.warnings());
        lineup.devices().stream()
                .map(Slowdowns::standing)
                .filter(standing -> Standing.Entry.all(standing.run())
                                .filter(standing::sharesPlaceWith)
                                .count()
                        > 1)
                .forEach(standing -> warnings.add(standing.device() + " ran with several drivers or compilers; this is "
                        + standing.newest().kind().driver() + " with "
                        + standing.newest().kind().compiler()));
        runs.outdated(selection).ifPresent(warnings::add);
    }

    Gaps gaps() {
        return Gaps.of(derived, lineup, comparison(List.of()));
    }

    Comparison comparison() {
        return comparison(slowCards());
    }

    List<Comparison.SlowCard> slowCards() {
        return lineup.devices().stream()
                .flatMap(device -> derived.slowCards(Cards.evidence(runs, device.standing())).stream())
                .toList();
    }

    Comparison comparison(List<Comparison.SlowCard> slowCards) {
        List<List<Cell>> cells = lineup.devices().stream()
                .map(device -> lineup.cells(Costs.key(device.winner().config())))
                .toList();
        Optional<Comparison.Shared> portable = lineup.portable(any -> true)
                .filter(score -> score.missing() == 0)
                .map(score ->
                        new Comparison.Shared(lineup.config(score.key()), score.worst(), lineup.cells(score.key())));
        return new Comparison(
                runs.newest().name(),
                lineup.objective(),
                size,
                sizes,
                lineup.devices().stream().map(Comparing::device).toList(),
                cells.stream()
                        .map(row -> row.stream()
                                .<@Nullable Double>map(Cell::slowdown)
                                .toList())
                        .toList(),
                cells,
                portable.orElse(null),
                Covering.of(lineup, question.withinPercent()),
                slowCards,
                List.copyOf(warnings));
    }

    private List<Standing> ofOneOrigin(List<Standing> matches) {
        List<Standing> asked = matches.stream()
                .filter(standing -> question.origin() == null || standing.source() == question.origin())
                .toList();
        if (asked.isEmpty()) {
            throw Problem.noAnswer(runs.name() + " has no " + question.origin() + " result that matches. It has:"
                    + Standing.listed(matches));
        }
        List<Standing> chosen = Standing.preferred(asked);
        asked.stream()
                .map(Standing::source)
                .distinct()
                .filter(other -> other != chosen.get(0).source())
                .forEach(other -> warnings.add(other + " results are not mixed with "
                        + chosen.get(0).source() + " ones; --origin " + other + " compares them"));
        return chosen;
    }

    /** Of those that the most devices have, the largest. */
    private Config commonestSize(List<Standing> standings) {
        Map<Config, Long> devices = standings.stream()
                .map(Standing::size)
                .filter(each -> !each.values().isEmpty())
                .collect(Collectors.groupingBy(each -> each, LinkedHashMap::new, Collectors.counting()));
        Config commonest = devices.keySet().stream()
                .max(Comparator.<Config>comparingLong(each -> devices.getOrDefault(each, 0L))
                        .thenComparingDouble(each -> each.values().keySet().stream()
                                .mapToDouble(
                                        name -> Selection.logarithm(each, name).orElse(0))
                                .sum()))
                .orElse(Config.EMPTY);
        if (devices.size() > 1) {
            warnings.add("this is " + commonest + ", one of " + devices.size() + " sizes; --size chooses another");
        }
        return commonest;
    }

    /** Some formats have no place for a size, and whoever imports such a file under this name means it to be compared. */
    private List<Standing> atTheSize(List<Standing> standings) {
        List<Standing> there = new ArrayList<>();
        standings.stream()
                .collect(Collectors.groupingBy(
                        standing -> standing.device() + " " + standing.arch(), TreeMap::new, Collectors.toList()))
                .values()
                .forEach(ofDevice -> {
                    Optional<Standing> exact = ofDevice.stream()
                            .filter(standing -> standing.size().equals(size))
                            .findFirst();
                    Optional<Standing> sizeless = ofDevice.stream()
                            .filter(standing -> standing.imported()
                                    && standing.size().values().isEmpty())
                            .findFirst();
                    exact.or(() -> sizeless).ifPresent(there::add);
                    if (exact.isEmpty()) {
                        warnings.add(ofDevice.get(0).device()
                                + (sizeless.isPresent()
                                        ? " has results that give no size; they are taken to be for " + size
                                        : " has no results at " + size + ", so it is left out"));
                    }
                });
        return there;
    }

    private static Comparison.Device device(Slowdowns device) {
        Standing.Entry run = device.answer().run();
        DeviceKind kind = run.target().kind();
        return new Comparison.Device(
                kind.device(),
                kind.arch(),
                kind.driver(),
                run.campaign().id(),
                device.answer().verdict().confirmed(),
                kind.replayed(),
                run.campaign().importedFrom(),
                device.winner());
    }
}
