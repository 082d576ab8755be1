package dev.warptune.common.campaign.definition;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.workload.Deferred;
import dev.warptune.common.workload.Launch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Collects one variant's formulas that only a device can evaluate. {@link Residency} evaluates them later. */
public final class DeferredFormulas {
    private final Vocabulary vocabulary;
    private final SortedSet<String> used = new TreeSet<>();
    private final List<String> grid = new ArrayList<>();
    private final SortedMap<String, String> arguments = new TreeMap<>();

    private final long step;
    private boolean usesStep;

    public DeferredFormulas(Vocabulary vocabulary, long step) {
        this.step = step;
        this.vocabulary = vocabulary;
    }

    boolean takesGrid(List<Formula> axes) {
        if (axes.stream().noneMatch(vocabulary::needsDevice)) {
            return false;
        }
        axes.forEach(axis -> grid.add(note(axis)));
        return true;
    }

    boolean takesArgument(String name, Formula formula) {
        if (!vocabulary.needsDevice(formula)) {
            return false;
        }
        arguments.put(name, note(formula));
        return true;
    }

    /** Attaches only the names that the formulas use, so variants that differ in others can share a measurement. */
    public Launch attach(Launch launch, Config config, Config size) {
        if (grid.isEmpty() && arguments.isEmpty()) {
            return launch;
        }
        Map<String, Value> names = new TreeMap<>(config.values());
        names.putAll(size.values());
        names.keySet().retainAll(used);
        if (usesStep) {
            names.put(Vocabulary.STEP, new Value.Int(step));
        }
        return launch.deferring(new Deferred(new Config(names), grid, arguments));
    }

    private String note(Formula formula) {
        used.addAll(vocabulary.namesIn(formula));
        usesStep |= vocabulary.usesStep(formula);
        return formula.expression().toString();
    }
}
