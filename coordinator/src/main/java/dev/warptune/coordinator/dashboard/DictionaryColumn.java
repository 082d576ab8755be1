package dev.warptune.coordinator.dashboard;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A column of few distinct values. Each row holds its value's index, or -1 for none. An empty column has no codes. */
record DictionaryColumn<T>(
        List<T> values,
        @SuppressWarnings("ArrayRecordComponent") int[] codes) {
    static final class Builder<T> {
        private final Map<T, Integer> places = new LinkedHashMap<>();
        private final IntStream.Builder codes = IntStream.builder();

        /** Returns whether no earlier row had the value. */
        boolean add(@Nullable T value) {
            int known = places.size();
            codes.add(value == null ? -1 : places.computeIfAbsent(value, unseen -> known));
            return places.size() > known;
        }

        DictionaryColumn<T> build() {
            return new DictionaryColumn<>(
                    List.copyOf(places.keySet()),
                    places.isEmpty() ? new int[0] : codes.build().toArray());
        }
    }
}
