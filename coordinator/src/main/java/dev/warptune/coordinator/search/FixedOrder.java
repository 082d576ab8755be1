package dev.warptune.coordinator.search;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.PrimitiveIterator;

/** Proposes variants in an order that no result changes. */
final class FixedOrder implements Strategy {
    private final PrimitiveIterator.OfLong order;

    FixedOrder(PrimitiveIterator.OfLong order) {
        this.order = order;
    }

    @Override
    public List<Long> ask(int most) {
        List<Long> proposed = new ArrayList<>();
        while (proposed.size() < most && order.hasNext()) {
            proposed.add(order.nextLong());
        }
        return proposed;
    }

    @Override
    public void tell(long index, OptionalDouble cost) {}

    @Override
    public boolean exhausted() {
        return !order.hasNext();
    }
}
