package dev.warptune.coordinator.search;

import java.util.List;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Tries the neighbours of the best variant that still has any untried, in random order, so a better one takes over at
 * once. One proposal in {@link #JUMP} is random, which is its way out of a local optimum.
 */
final class LocalSearch extends Learner {
    private static final int RANDOM_FIRST = 10;
    private static final int JUMP = 8;

    private final Queue<Evaluation> centres = new PriorityQueue<>(Evaluation.FASTEST_FIRST);
    private int heard;

    LocalSearch(SearchState searchState) {
        super(searchState);
    }

    @Override
    OptionalLong choose() {
        if (heard < RANDOM_FIRST || searchState.random().nextInt(JUMP) == 0) {
            return OptionalLong.empty();
        }
        for (Evaluation centre = centres.peek(); centre != null; centre = centres.peek()) {
            List<Long> near = searchState.openNeighbours(centre.index());
            if (!near.isEmpty()) {
                return OptionalLong.of(near.get(searchState.random().nextInt(near.size())));
            }
            centres.remove();
        }
        return OptionalLong.empty();
    }

    @Override
    void learn(long index, double speed) {
        heard++;
        if (speed > 0) {
            centres.add(new Evaluation(index, speed));
        }
    }
}
