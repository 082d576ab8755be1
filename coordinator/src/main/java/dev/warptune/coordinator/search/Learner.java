package dev.warptune.coordinator.search;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** Base of strategies that learn: tries other devices' winners first, repeats nothing, and finally covers the space. */
abstract class Learner implements Strategy {
    final SearchState searchState;
    private final Deque<Long> opening = new ArrayDeque<>();

    Learner(SearchState searchState) {
        this.searchState = searchState;
    }

    /** An untried variant, or empty to have one picked at random. */
    abstract OptionalLong choose();

    /** @param speed 1 / cost, or 0 for a failure */
    abstract void learn(long index, double speed);

    /** Called for every proposal, including those from {@link #choose}. */
    void proposed(long index) {}

    @Override
    public void startFrom(List<Experience> others) {
        others.forEach(
                other -> other.ranked().filter(searchState::open).findFirst().ifPresent(opening::add));
    }

    @Override
    public final List<Long> ask(int most) {
        List<Long> batch = new ArrayList<>();
        while (batch.size() < most && !exhausted()) {
            opening.removeIf(searchState::taken);
            long index =
                    opening.isEmpty() ? choose().orElse(searchState.anyOpen().orElseThrow()) : opening.remove();
            searchState.take(index);
            proposed(index);
            batch.add(index);
        }
        return batch;
    }

    @Override
    public final void tell(long index, OptionalDouble cost) {
        searchState.take(index);
        learn(index, cost.isPresent() ? 1 / cost.getAsDouble() : 0);
    }

    @Override
    public final boolean exhausted() {
        return searchState.anyOpen().isEmpty();
    }

    @Override
    public final boolean learns() {
        return true;
    }
}
