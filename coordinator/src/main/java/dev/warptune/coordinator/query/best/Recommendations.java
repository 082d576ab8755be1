package dev.warptune.coordinator.query.best;

import dev.warptune.common.config.Config;
import dev.warptune.coordinator.query.Best;
import dev.warptune.coordinator.query.Selection;
import dev.warptune.coordinator.query.Within;
import dev.warptune.coordinator.query.results.CurrentResults;
import dev.warptune.coordinator.query.results.QueryCache;
import dev.warptune.coordinator.query.results.Runs;
import dev.warptune.coordinator.store.Store;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers one question about which configs to use, for one size or for all. */
public final class Recommendations {
    private final Store store;
    private final QueryCache cache;
    private final Runs runs;
    private final Selection selection;
    private final @Nullable Double withinPercent;
    private final Map<Integer, KnownWrong> wrongByOrigin = new HashMap<>();
    private final Map<Sharers, SharedConfigs> shared = new HashMap<>();

    private record Place(String arch, Config size) {}

    private record Sharers(String arch, int precedence) {}

    public Recommendations(
            Store store, QueryCache cache, Runs runs, Selection selection, @Nullable Double withinPercent) {
        if (withinPercent != null) {
            Within.requirePercent(withinPercent);
        }
        this.store = store;
        this.cache = cache;
        this.runs = runs;
        this.selection = selection;
        this.withinPercent = withinPercent;
    }

    public Best best(boolean exact) {
        return chooser(Match.of(runs, selection, exact))
                .best(runs.outdated(selection).stream().toList());
    }

    public List<Best> all() {
        List<CurrentResults> matches = runs.matching(selection);
        List<List<CurrentResults>> places = matches.stream()
                .collect(Collectors.groupingBy(
                        current -> new Place(current.arch(), current.size()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(CurrentResults::preferred)
                .toList();
        List<String> leftOut = Stream.concat(
                        runs.outdated(selection).stream(),
                        places.stream()
                                .filter(allCurrent -> allCurrent.stream().noneMatch(CurrentResults::anyPassed))
                                .map(allCurrent -> "no variant has passed on "
                                        + allCurrent.get(0).described()
                                        + ", so it is left out; a header falls back there, to a config that may fail"))
                .toList();
        List<Best> choices = places.stream()
                .filter(allCurrent -> allCurrent.stream().anyMatch(CurrentResults::anyPassed))
                .map(allCurrent -> chooser(new Match(allCurrent, Match.Kind.EXACT, Config.EMPTY, null))
                        .withAlternatives(leftOut))
                .sorted(Comparator.comparing(Best::arch))
                .toList();
        if (choices.isEmpty()) {
            throw runs.nothingPassed(matches.get(0));
        }
        return choices;
    }

    private ConfigChooser chooser(Match match) {
        CurrentResults first = match.allCurrent().get(0);
        Double percent = withinPercent;
        return new ConfigChooser(
                store,
                cache,
                runs,
                match,
                wrongByOrigin.computeIfAbsent(first.precedence(), this::knownWrong),
                percent == null
                        ? null
                        : shared.computeIfAbsent(
                                new Sharers(first.arch(), first.precedence()),
                                absent -> new SharedConfigs(store, cache, runs, devices(match), first, percent)));
    }

    /** The answer for another device or architecture comes from all the devices of the one that stands in for it. */
    private Selection devices(Match match) {
        boolean standsIn = match.kind() == Match.Kind.SAME_ARCH || match.kind() == Match.Kind.NEAREST_ARCH;
        return standsIn ? new Selection(null, null, List.of()) : selection;
    }

    /** Uses results of one origin only, since an import or a recording may come from another source. */
    private KnownWrong knownWrong(int precedence) {
        return new KnownWrong(
                store,
                runs.current().stream()
                        .filter(current -> current.precedence() == precedence)
                        .toList());
    }
}
