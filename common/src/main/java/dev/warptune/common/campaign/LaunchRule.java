package dev.warptune.common.campaign;

import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.workload.Launch;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** The formulas of a launch. An extent that has none is 1, and shared memory that has none is 0. */
record LaunchRule(List<Formula> grid, List<Formula> block, Optional<Formula> sharedBytes) {
    static final LaunchRule CALL = new LaunchRule(List.of(), List.of(), Optional.empty());

    private static final int AXES = 3;

    static LaunchRule read(Entry entry, Vocabulary vocabulary) {
        Section launch = entry.section("block", "grid", "shared_bytes");
        return new LaunchRule(
                axes(launch.require("grid"), vocabulary),
                axes(launch.require("block"), vocabulary),
                launch.find("shared_bytes").map(vocabulary::perVariant));
    }

    private static List<Formula> axes(Entry entry, Vocabulary vocabulary) {
        List<Entry> axes = entry.items();
        if (axes.isEmpty() || axes.size() > AXES) {
            throw entry.mistake("expected one to three expressions but found " + axes.size());
        }
        return axes.stream().map(vocabulary::perVariant).toList();
    }

    Stream<Formula> formulas() {
        return Stream.concat(Stream.concat(grid.stream(), block.stream()), sharedBytes.stream());
    }

    Launch evaluate(Bindings bindings) throws UnlaunchableException {
        long shared = sharedBytes.isEmpty()
                ? 0
                : atLeast(0, sharedBytes.get().evaluateForLaunch(bindings), sharedBytes.get());
        return new Launch(extent(grid, bindings), extent(block, bindings), shared);
    }

    private static Launch.Extent extent(List<Formula> formulas, Bindings bindings) throws UnlaunchableException {
        long[] extent = {1, 1, 1};
        for (int axis = 0; axis < formulas.size(); axis++) {
            Formula formula = formulas.get(axis);
            Datum value = formula.evaluateForLaunch(bindings);
            if (formulas.size() == 1
                    && value instanceof Datum.Sequence all
                    && all.truth()
                    && all.items().size() <= AXES) {
                for (int i = 0; i < all.items().size(); i++) {
                    extent[i] = atLeast(1, all.items().get(i), formula);
                }
            } else {
                extent[axis] = atLeast(1, value, formula);
            }
        }
        return new Launch.Extent(extent[0], extent[1], extent[2]);
    }

    private static long atLeast(long least, Datum value, Formula formula) throws UnlaunchableException {
        OptionalLong whole = Numbers.whole(value);
        if (whole.isEmpty() || whole.getAsLong() < least) {
            throw formula.unlaunchable("is " + value + ", but must be a 64-bit whole number of at least " + least
                    + (whole.isEmpty() && value instanceof Datum.Real ? "; divide with ceil_div or //" : ""));
        }
        return whole.getAsLong();
    }
}
