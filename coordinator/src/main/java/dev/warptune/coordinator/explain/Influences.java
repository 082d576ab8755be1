package dev.warptune.coordinator.explain;

import dev.warptune.common.config.Value;
import dev.warptune.common.outcome.Resources;
import dev.warptune.coordinator.exchange.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Judges each parameter on two kinds of evidence: the fit, which works on any sample, and variants that differ in that
 * parameter alone, which need no model.
 */
final class Influences {
    /** Screening cannot resolve a difference below 2%. */
    private static final double LEAST_EFFECT = 0.02;
    /** An effect in a smaller fraction of the groups of neighbours may be only a few disturbed samples. */
    private static final double SOME_GROUPS = 0.1;
    /** Neighbours can show that a parameter has no effect only if this fraction of the results has a neighbour. */
    private static final double MOST_ROWS = 0.5;

    /** With more noise than this, neighbours that seem alike prove nothing. */
    private static final double MOST_NOISE = 0.1;

    private final Observations seen;
    private final MainEffects main;
    private final List<Row> all;
    private final Set<String> interacting = new HashSet<>();

    private Influences(Observations seen, MainEffects main, List<Interaction> interactions, List<Row> all) {
        this.seen = seen;
        this.main = main;
        this.all = all;
        interactions.forEach(pair -> interacting.addAll(List.of(pair.first(), pair.second())));
    }

    /**
     * The parameters that matter come first, ordered by their share.
     *
     * @param all every row, failures included
     */
    static List<Influence> of(Observations seen, MainEffects main, List<Interaction> interactions, List<Row> all) {
        Influences influences = new Influences(seen, main, interactions, all);
        return seen.columns().stream()
                .map(influences::of)
                .sorted(Comparator.comparing(Influence::finding)
                        .thenComparing(
                                Comparator.comparingDouble(Influence::share).reversed()))
                .toList();
    }

    private Influence of(Column column) {
        List<List<Integer>> groups = seen.neighbours(column);
        List<Integer> winners = seen.ofWinner(groups);
        double[] slowdowns = main.slowdowns(column);
        double range = Arrays.stream(slowdowns).max().orElse(0);
        List<Influence.Level> levels = levels(column, winners, slowdowns);
        return new Influence(
                column.name(),
                finding(column, groups, winners, range),
                main.share(column),
                Math.exp(range),
                winners.isEmpty() ? null : Math.exp(logTimes(winners).getMax() - seen.winnerLogTime()),
                main.followed(column).map(Column::name).orElse(null),
                changesRegisters(groups, levels),
                levels);
    }

    private Influence.Finding finding(Column column, List<List<Integer>> groups, List<Integer> winners, double range) {
        if (column.levels() == 1) {
            return Influence.Finding.ONE_VALUE;
        } else if (main.followed(column).isPresent()) {
            return Influence.Finding.FOLLOWS;
        }
        boolean covered = groups.stream().mapToInt(List::size).sum() >= MOST_ROWS * seen.size();
        if (covered && groups.stream().allMatch(this::oneProgram)) {
            return Influence.Finding.SAME_PROGRAM;
        }
        boolean shows = groups.stream().filter(group -> differ(group, 1)).count() > SOME_GROUPS * groups.size()
                || differ(winners, 2);
        // The fit can credit a parameter that constraints tie to interacting ones, though neighbours show no effect.
        boolean fitted = (main.convincing(column) && range >= LEAST_EFFECT) || interacting.contains(column.name());
        if (shows || (fitted && (!covered || typicalGap(groups) >= LEAST_EFFECT))) {
            return Influence.Finding.MATTERS;
        }
        return (covered && seen.noise() <= MOST_NOISE) || main.uncertainty(column) < LEAST_EFFECT / 2
                ? Influence.Finding.NO_EFFECT
                : Influence.Finding.UNCLEAR;
    }

    private boolean oneProgram(List<Integer> group) {
        Integer program = seen.row(group.get(0)).program();
        return program != null
                && group.stream().allMatch(row -> program.equals(seen.row(row).program()));
    }

    /** Whether the group's times spread {@code margin} times wider than noise would in a group of this size. */
    private boolean differ(List<Integer> group, int margin) {
        return group.size() > 1
                && gap(group)
                        > margin
                                * Math.max(
                                        LEAST_EFFECT, seen.noise() * (2 + 2 * Math.sqrt(2 * Math.log(group.size()))));
    }

    private double typicalGap(List<List<Integer>> groups) {
        return groups.stream().mapToDouble(this::gap).average().orElse(0);
    }

    private double gap(List<Integer> group) {
        DoubleSummaryStatistics times = logTimes(group);
        return times.getMax() - times.getMin();
    }

    private DoubleSummaryStatistics logTimes(List<Integer> rows) {
        return rows.stream().mapToDouble(seen::logTime).summaryStatistics();
    }

    /** With no neighbours to compare, true only if the register ranges of two values do not overlap. */
    private boolean changesRegisters(List<List<Integer>> groups, List<Influence.Level> levels) {
        if (!groups.isEmpty()) {
            return groups.stream()
                    .map(group -> figures(group, Resources::registers))
                    .anyMatch(counts -> counts.getMin() < counts.getMax());
        }
        List<Influence.Registers> ranges = levels.stream()
                .map(Influence.Level::registers)
                .filter(Objects::nonNull)
                .toList();
        return ranges.stream().mapToInt(Influence.Registers::least).max().orElse(0)
                > ranges.stream().mapToInt(Influence.Registers::most).min().orElse(0);
    }

    private List<Influence.Level> levels(Column column, List<Integer> winners, double[] slowdowns) {
        Map<Value, List<Integer>> passed = new HashMap<>();
        for (int row = 0; row < seen.size(); row++) {
            passed.computeIfAbsent(column.values().get(column.level(row)), value -> new ArrayList<>())
                    .add(row);
        }
        Map<Value, Row> atWinner = new HashMap<>();
        winners.forEach(row -> atWinner.put(column.values().get(column.level(row)), seen.row(row)));
        Map<Value, Integer> failed = new HashMap<>();
        all.stream()
                .filter(row -> !row.passed())
                .forEach(row -> failed.merge(Column.value(column.name(), row), 1, Integer::sum));
        List<Influence.Level> levels = new ArrayList<>();
        for (Value value : Column.values(column.name(), all)) {
            List<Integer> rows = passed.getOrDefault(value, List.of());
            Optional<Row> changed = Optional.ofNullable(atWinner.get(value));
            levels.add(new Influence.Level(
                    value,
                    rows.size(),
                    failed.getOrDefault(value, 0),
                    rows.stream()
                            .min(Comparator.comparingDouble(seen::logTime))
                            .map(row -> seen.row(row).timeUs())
                            .orElse(null),
                    rows.isEmpty() ? null : Math.exp(slowdowns[column.level(rows.get(0))]),
                    changed.map(Row::timeUs).orElse(null),
                    registers(rows, changed)));
        }
        return levels;
    }

    private Influence.@Nullable Registers registers(List<Integer> rows, Optional<Row> atWinner) {
        IntSummaryStatistics counts = figures(rows, Resources::registers);
        return counts.getCount() == 0
                ? null
                : new Influence.Registers(
                        counts.getMin(),
                        counts.getMax(),
                        atWinner.map(Row::resources).map(Resources::registers).orElse(null),
                        figures(rows, Resources::spillStoreBytes).getMax());
    }

    private IntSummaryStatistics figures(List<Integer> rows, java.util.function.ToIntFunction<Resources> figure) {
        return rows.stream()
                .map(row -> seen.row(row).resources())
                .filter(Objects::nonNull)
                .mapToInt(figure)
                .summaryStatistics();
    }
}
