package dev.warptune.coordinator.search;

import dev.warptune.common.space.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** A steady-state genetic algorithm: with no generations, it never waits for a slow worker's result. */
final class Genetic extends Learner {
    private static final int POPULATION = 16;
    private static final int ATTEMPTS = 20;
    private static final double MUTATION = 0.3;

    /** The fastest first. */
    private final List<Evaluation> population = new ArrayList<>();

    Genetic(SearchState searchState) {
        super(searchState);
    }

    @Override
    OptionalLong choose() {
        for (int attempt = 0; attempt < ATTEMPTS && population.size() == POPULATION; attempt++) {
            long child = cross(parent(), parent());
            if (searchState.open(child) && searchState.random().nextDouble() >= MUTATION) {
                return OptionalLong.of(child);
            }
            // This also mends a child that breaks a constraint, or that has been tried.
            List<Long> mutants = searchState.openNeighbours(child);
            if (!mutants.isEmpty()) {
                return OptionalLong.of(mutants.get(searchState.random().nextInt(mutants.size())));
            }
        }
        return OptionalLong.empty();
    }

    @Override
    void learn(long index, double speed) {
        if (speed > 0) {
            population.add(new Evaluation(index, speed));
            population.sort(Evaluation.FASTEST_FIRST);
            population
                    .subList(Math.min(POPULATION, population.size()), population.size())
                    .clear();
        }
    }

    /** Tournament selection: the fastest of three. */
    private long parent() {
        return population
                .get(searchState.random().ints(3, 0, POPULATION).min().orElseThrow())
                .index();
    }

    private long cross(long one, long other) {
        Space space = searchState.space();
        long child = one;
        for (int p = 0; p < space.parameters().size(); p++) {
            child = searchState.random().nextBoolean() ? child : space.withDigit(child, p, space.digit(other, p));
        }
        return child;
    }
}
