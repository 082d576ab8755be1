package dev.warptune.coordinator.core.tune;

import java.util.HashMap;
import java.util.Map;

/** A sparse bit set of variant indices, 64 to a long. A million consecutive indices fit in a megabyte. */
final class IndexSet {
    private final Map<Long, Long> words = new HashMap<>();
    private long size;

    void add(long index) {
        size += contains(index) ? 0 : 1;
        words.merge(index >> 6, 1L << index, (word, bit) -> word | bit);
    }

    boolean contains(long index) {
        return (words.getOrDefault(index >> 6, 0L) & 1L << index) != 0;
    }

    long size() {
        return size;
    }
}
