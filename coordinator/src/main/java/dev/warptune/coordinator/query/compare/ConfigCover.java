package dev.warptune.coordinator.query.compare;

import dev.warptune.common.statistics.Allowance;
import dev.warptune.coordinator.query.Cell;
import dev.warptune.coordinator.query.Comparison;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The smallest set of configs that keeps every device within a limit. Ties go to the lowest worst slowdown. */
final class ConfigCover {
    private ConfigCover() {}

    static Comparison.Cover of(SlowdownMatrix matrix, double withinPercent) {
        double limit = Allowance.exact(withinPercent).limit();
        Map<Long, double[]> slowdowns = new LinkedHashMap<>();
        for (Slowdowns device : matrix.devices()) {
            device.within(
                    () -> limit,
                    key -> slowdowns.computeIfAbsent(
                            key,
                            absent -> matrix.devices().stream()
                                    .mapToDouble(each -> each.of(key))
                                    .toArray()));
        }
        SetCover cover = new SetCover(slowdowns, limit);
        return new Comparison.Cover(withinPercent, cover.exact(), assigned(matrix, cover.leastWorst()));
    }

    /** Assigns each device the config that is best for it. */
    private static List<Comparison.Shared> assigned(SlowdownMatrix matrix, List<Long> keys) {
        Map<Long, List<Cell>> served = new LinkedHashMap<>();
        for (Slowdowns device : matrix.devices()) {
            long key = Collections.min(keys, Comparator.comparingDouble(device::of));
            served.computeIfAbsent(key, first -> new ArrayList<>()).add(device.cell(key));
        }
        return served.entrySet().stream()
                .map(each -> new Comparison.Shared(
                        matrix.config(each.getKey()),
                        each.getValue().stream()
                                .mapToDouble(cell -> Objects.requireNonNull(cell.slowdown()))
                                .max()
                                .orElseThrow(),
                        each.getValue()))
                .toList();
    }
}
