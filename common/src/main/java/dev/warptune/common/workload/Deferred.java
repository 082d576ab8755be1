package dev.warptune.common.workload;

import dev.warptune.common.config.Config;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Expressions that only a device can evaluate, since they use its multiprocessor count or the kernel's occupancy. Until
 * then, the grid and the scalars that they stand for hold the placeholder 1.
 *
 * @param names the parameters and sizes that the expressions use
 * @param grid empty if the launch's own grid is final
 * @param arguments a scalar's value or a scratch array's length, by the argument's name
 */
public record Deferred(Config names, List<String> grid, SortedMap<String, String> arguments) {
    public Deferred {
        grid = List.copyOf(grid);
        arguments = Collections.unmodifiableSortedMap(new TreeMap<>(arguments));
    }
}
