package dev.warptune.coordinator.search;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;

/** Uses one strategy for a given number of variants, and another for the rest. */
final class TwoPhaseStrategy implements Strategy {
    private final Strategy first;
    private final int length;
    private final Strategy then;
    private final Set<Long> ofFirst = new HashSet<>();

    TwoPhaseStrategy(Strategy first, int length, Strategy then) {
        this.first = first;
        this.length = length;
        this.then = then;
    }

    @Override
    public List<Long> ask(int most) {
        if (learns()) {
            List<Long> batch = first.ask(Math.min(most, length - ofFirst.size()));
            ofFirst.addAll(batch);
            return batch;
        }
        List<Long> batch = new ArrayList<>();
        while (batch.size() < most && !then.exhausted()) {
            then.ask(most - batch.size()).stream()
                    .filter(index -> !ofFirst.contains(index))
                    .forEach(batch::add);
        }
        return batch;
    }

    @Override
    public void tell(long index, OptionalDouble cost) {
        if (learns()) {
            ofFirst.add(index);
            first.tell(index, cost);
        }
    }

    @Override
    public boolean exhausted() {
        return then.exhausted();
    }

    @Override
    public boolean learns() {
        return ofFirst.size() < length && !first.exhausted();
    }

    @Override
    public void startFrom(List<Experience> others) {
        first.startFrom(others);
    }
}
