package dev.warptune.coordinator.explain;

import dev.warptune.common.config.Config;
import dev.warptune.coordinator.exchange.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The variants that passed, arranged for arithmetic. Times are logarithms, so that effects are factors. */
final class Observations {
    /** Copies of one kernel differ by about this much through the placement of their code. */
    private static final double LEAST_NOISE = 0.003;

    private final List<Row> rows;
    private final List<Column> columns;
    private final double[] logTimes;
    private final long[] keys;
    private final int winner;
    private final double noise;

    /** @param rows at least one */
    Observations(List<Row> rows, Config winner) {
        this.rows = rows;
        columns = rows.get(0).config().values().keySet().stream()
                .map(name -> Column.of(name, rows))
                .toList();
        logTimes = rows.stream()
                .mapToDouble(row -> Math.log(Objects.requireNonNull(row.timeUs())))
                .toArray();
        keys = new long[rows.size()];
        for (int i = 0; i < columns.size(); i++) {
            long[] codes = codes(i);
            for (int row = 0; row < keys.length; row++) {
                keys[row] += codes[columns.get(i).level(row)];
            }
        }
        this.winner = IntStream.range(0, rows.size())
                .filter(row -> rows.get(row).config().equals(winner))
                .findFirst()
                .orElse(-1);
        double[] spreads = rows.stream()
                .filter(row -> row.samplesUs().size() > 1)
                .mapToDouble(row -> spread(row.samplesUs()))
                .sorted()
                .toArray();
        // Above the median, since the deviation of two or three samples is more often too low than too high.
        noise = Math.max(LEAST_NOISE, spreads.length == 0 ? 0 : spreads[spreads.length * 2 / 3]);
    }

    int size() {
        return rows.size();
    }

    Row row(int row) {
        return rows.get(row);
    }

    List<Column> columns() {
        return columns;
    }

    double logTime(int row) {
        return logTimes[row];
    }

    AdditiveFit fit(List<Column> chosen) {
        return new AdditiveFit(chosen, logTimes);
    }

    /** The relative standard deviation of one sample. */
    double noise() {
        return noise;
    }

    /** The rows in groups that differ in this column alone. Those without such a neighbour are left out. */
    List<List<Integer>> neighbours(Column column) {
        long[] codes = codes(columns.indexOf(column));
        Map<Long, List<Integer>> groups = new HashMap<>();
        for (int row = 0; row < keys.length; row++) {
            groups.computeIfAbsent(keys[row] - codes[column.level(row)], key -> new ArrayList<>(2))
                    .add(row);
        }
        return groups.values().stream().filter(group -> group.size() > 1).toList();
    }

    /** The group that contains the winner; empty if the winner has no neighbours. */
    List<Integer> ofWinner(List<List<Integer>> groups) {
        return groups.stream()
                .filter(group -> group.contains(winner))
                .findFirst()
                .orElse(List.of());
    }

    /** Call only if the winner has neighbours. */
    double winnerLogTime() {
        return logTimes[winner];
    }

    /** A random number for each level. A config's key is their sum, so one column can be subtracted from it. */
    private long[] codes(int column) {
        return new SplittableRandom(column).longs(columns.get(column).levels()).toArray();
    }

    private static double spread(List<Double> samples) {
        double[] logs = samples.stream().mapToDouble(Math::log).toArray();
        double mean = Arrays.stream(logs).average().orElseThrow();
        return Math.sqrt(
                Arrays.stream(logs).map(log -> (log - mean) * (log - mean)).sum() / (logs.length - 1));
    }
}
