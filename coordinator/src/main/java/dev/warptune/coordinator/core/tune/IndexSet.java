package dev.warptune.coordinator.core.tune;

import java.util.HashMap;
import java.util.Map;

/** Indices of variants, 64 neighbours to a word: a million that were taken in order fit in a megabyte. */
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
