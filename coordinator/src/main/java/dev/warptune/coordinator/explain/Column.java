package dev.warptune.coordinator.explain;

import dev.warptune.common.config.Value;
import dev.warptune.common.expression.Datum;
import dev.warptune.coordinator.exchange.Row;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * One parameter over the variants that passed, as small integers.
 *
 * <p>Neighbouring values can be pooled into one level, so that a few results are not spread over many values.
 */
final class Column {
    /** Words have no order, so a parameter with at most this many words is never pooled. */
    private static final int FEW_WORDS = 8;

    private final String name;
    private final List<Value> values;
    private final int levels;
    private final int[] levelOfRow;
    private final int[] counts;

    private Column(String name, List<Value> values, int levels, int[] levelOfRow) {
        this.name = name;
        this.values = values;
        this.levels = levels;
        this.levelOfRow = levelOfRow;
        counts = new int[levels];
        for (int level : levelOfRow) {
            counts[level]++;
        }
    }

    static Column of(String name, List<Row> rows) {
        List<Value> values = values(name, rows);
        Map<Value, Integer> places = new HashMap<>();
        values.forEach(value -> places.put(value, places.size()));
        int[] levels = rows.stream()
                .mapToInt(row -> places.getOrDefault(value(name, row), 0))
                .toArray();
        return new Column(name, values, values.size(), levels);
    }

    /** Ascending if all are numbers, and otherwise as they first appear. */
    static List<Value> values(String name, List<Row> rows) {
        List<Value> values =
                rows.stream().map(row -> value(name, row)).distinct().toList();
        return numeric(values)
                ? values.stream()
                        .sorted(Comparator.comparing(
                                value -> Datum.of(value).number().orElseThrow()))
                        .toList()
                : values;
    }

    static Value value(String name, Row row) {
        return Objects.requireNonNull(row.config().values().get(name));
    }

    /** Call only on a column that is not yet pooled. */
    Column pooled(int most) {
        int fewer = levelsAtMost(most);
        return fewer == levels
                ? this
                : new Column(
                        name,
                        values,
                        fewer,
                        Arrays.stream(levelOfRow)
                                .map(place -> pool(place, fewer))
                                .toArray());
    }

    /** How many levels {@link #pooled} would leave. */
    int levelsAtMost(int most) {
        return levels <= most || (levels <= FEW_WORDS && !numeric(values)) ? levels : most;
    }

    String name() {
        return name;
    }

    List<Value> values() {
        return values;
    }

    int levels() {
        return levels;
    }

    int level(int row) {
        return levelOfRow[row];
    }

    int count(int level) {
        return counts[level];
    }

    /** @param place an index into {@link #values} */
    int levelOfValue(int place) {
        return pool(place, levels);
    }

    String label(int level) {
        int[] places = IntStream.range(0, values.size())
                .filter(place -> levelOfValue(place) == level)
                .toArray();
        return values.get(places[0]) + (places.length == 1 ? "" : ".." + values.get(places[places.length - 1]));
    }

    /** Whether the other column's level determines this column's level. */
    boolean settledBy(Column other) {
        int[] partner = new int[other.levels];
        Arrays.fill(partner, -1);
        for (int row = 0; row < levelOfRow.length; row++) {
            if (partner[other.level(row)] >= 0 && partner[other.level(row)] != level(row)) {
                return false;
            }
            partner[other.level(row)] = level(row);
        }
        return true;
    }

    private int pool(int place, int pools) {
        return (int) ((long) place * pools / values.size());
    }

    private static boolean numeric(List<Value> values) {
        return values.stream().allMatch(value -> value instanceof Value.Int || value instanceof Value.Real);
    }
}
