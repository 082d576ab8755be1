package dev.warptune.coordinator.search;

import dev.warptune.common.space.Neighbours;
import dev.warptune.common.space.Space;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.PrimitiveIterator;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** The state of one search: the space, the seeded random generator, and the variants taken so far. */
final class SearchState {
    private final Strategies.Setting setting;
    private final LongPredicate valid;
    private final Neighbours neighbours;
    private final Random random;
    private final Set<Long> taken = new HashSet<>();
    private PrimitiveIterator.@Nullable OfLong untried;
    private OptionalLong nextUntried = OptionalLong.empty();

    SearchState(Strategies.Setting setting) {
        this.setting = setting;
        SortedSet<Long> only = setting.only();
        valid = only == null ? setting.space()::contains : new HashSet<>(only)::contains;
        neighbours = new Neighbours(setting.space(), valid);
        // Random's first draws are alike for seeds that are close.
        random = new Random(new SplittableRandom(setting.seed()).nextLong());
    }

    Space space() {
        return setting.space();
    }

    Random random() {
        return random;
    }

    long count() {
        SortedSet<Long> only = setting.only();
        return only == null ? space().countIfCheap().orElse(Long.MAX_VALUE) : only.size();
    }

    PrimitiveIterator.OfLong all() {
        SortedSet<Long> only = setting.only();
        return only == null ? space().all() : indices(only);
    }

    PrimitiveIterator.OfLong shuffled() {
        SortedSet<Long> only = setting.only();
        if (only == null) {
            return space().shuffled(setting.seed());
        }
        List<Long> order = new ArrayList<>(only);
        Collections.shuffle(order, random);
        return indices(order);
    }

    /** Whether the index is a variant that has not been proposed and has no result. */
    boolean open(long index) {
        return !taken(index) && valid.test(index);
    }

    boolean taken(long index) {
        return taken.contains(index);
    }

    void take(long index) {
        taken.add(index);
    }

    List<Long> openNeighbours(long index) {
        return neighbours.of(index).stream().filter(near -> !taken(near)).toList();
    }

    /** A random open variant: the same one until it is taken. Empty when none is left. */
    OptionalLong anyOpen() {
        if (untried == null) {
            untried = shuffled();
        }
        while (nextUntried.isEmpty() || taken(nextUntried.getAsLong())) {
            if (!untried.hasNext()) {
                return OptionalLong.empty();
            }
            nextUntried = OptionalLong.of(untried.nextLong());
        }
        return nextUntried;
    }

    private static PrimitiveIterator.OfLong indices(Collection<Long> listed) {
        return listed.stream().mapToLong(Long::longValue).iterator();
    }
}
