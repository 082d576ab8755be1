package dev.warptune.coordinator.search;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.Set;

/**
 * The variants that the model scores, since a space is too large to score in full: random ones, neighbours of the
 * leaders, and those found by hill climbing on the score.
 */
final class Shortlist {
    private static final int KEPT = 300;
    private static final int RANDOM = 300;
    private static final int LEADERS = 3;
    private static final int CLIMBS = 4;

    private static final Comparator<Entry> BEST_FIRST = (one, other) -> Double.compare(other.score, one.score);

    private final SearchState searchState;
    private final Surrogate model;
    private final Map<Long, Entry> entries = new LinkedHashMap<>();
    private final Set<Long> expanded = new HashSet<>();
    private final Set<Long> recommended = new LinkedHashSet<>();
    private PrimitiveIterator.OfLong sample;

    private static final class Entry {
        final GaussianProcess.Prediction prediction;
        double score;

        Entry(GaussianProcess.Prediction prediction) {
            this.prediction = prediction;
        }

        long index() {
            return prediction.point().index();
        }
    }

    Shortlist(SearchState searchState, Surrogate model) {
        this.searchState = searchState;
        this.model = model;
        sample = searchState.shuffled();
    }

    /** Has the variant considered at the next fit. */
    void recommend(long index) {
        recommended.add(index);
    }

    /** Open variants, drawn at random; fewer, or some twice, in a small space. */
    List<Long> draw(int most) {
        List<Long> drawn = new ArrayList<>();
        for (int i = 0; i < most; i++) {
            sample = sample.hasNext() ? sample : searchState.shuffled();
            drawn.add(sample.nextLong());
        }
        drawn.removeIf(searchState::taken);
        return drawn;
    }

    /** The open variants of the highest expected improvement, the best first. */
    List<Long> best(int most) {
        entries.keySet().removeIf(searchState::taken);
        if (model.update()) {
            recommended.addAll(top(KEPT));
            recommended.addAll(draw(RANDOM));
            entries.clear();
            expanded.clear();
            recommended.stream().filter(index -> !searchState.taken(index)).forEach(this::enter);
            recommended.clear();
        } else {
            entries.values().forEach(this::score);
        }
        model.leaders(LEADERS).forEach(this::expand);
        for (int climb = 0; climb < CLIMBS && !entries.isEmpty(); climb++) {
            if (!expand(Collections.min(entries.values(), BEST_FIRST).index())) {
                break;
            }
        }
        return top(most);
    }

    private List<Long> top(int most) {
        if (most == 1) {
            return entries.values().stream().min(BEST_FIRST).map(Entry::index).stream()
                    .toList();
        }
        return entries.values().stream()
                .sorted(BEST_FIRST)
                .limit(most)
                .map(Entry::index)
                .toList();
    }

    private boolean expand(long index) {
        boolean first = expanded.add(index);
        if (first) {
            searchState.openNeighbours(index).forEach(this::enter);
        }
        return first;
    }

    private void enter(long index) {
        entries.computeIfAbsent(index, absent -> score(new Entry(model.predict(index))));
    }

    private Entry score(Entry entry) {
        entry.score = model.expectedImprovement(entry.prediction);
        return entry;
    }
}
