package dev.warptune.coordinator.advice;

import dev.warptune.common.campaign.Instance;
import dev.warptune.common.config.Config;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Resources;
import dev.warptune.common.space.Space;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.Result;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A target's results, summed for each value of each parameter. Memory grows with the number of values, not of results,
 * and the order of arrival makes no difference.
 */
public final class Census {
    private final Instance instance;
    private final Space space;
    private final Map<Integer, Marginal> marginals = new HashMap<>();
    private final Map<Integer, SameProgramIndex> lines = new HashMap<>();
    private final SortedSet<String> zeroOutputs = new TreeSet<>();
    private final Set<Config> promoting = new HashSet<>();
    private long size;
    private long nearlyRight;

    public Census(Instance instance) {
        this.instance = instance;
        space = instance.space();
    }

    public void add(Result result, OptionalDouble cost) {
        size++;
        if (result.outcome() instanceof Outcome.Failed failed && failed.mayBeRounding()) {
            nearlyRight++;
        }
        for (int p = 0; p < space.parameters().size(); p++) {
            if (space.parameters().get(p).values().size() > 1) {
                marginal(p).add(space.digit(result.index(), p), result.outcome().status(), cost);
                lines.computeIfAbsent(p, absent -> new SameProgramIndex())
                        .add(space.withDigit(result.index(), p, 0), result.outcome());
            }
        }
        if (result.outcome() instanceof Outcome.Passed passed && passed.symptoms() != null) {
            zeroOutputs.addAll(passed.symptoms().zeroOutputs());
        }
    }

    /** Replaces a variant's earlier pass with this failure. */
    public void overturn(Result failed) {
        marginals.forEach((p, marginal) -> marginal.retractPass(space.digit(failed.index(), p)));
        size--;
        add(failed, OptionalDouble.empty());
    }

    public void addFinalist(Result result) {
        if (result.outcome() instanceof Outcome.Passed passed
                && passed.symptoms() != null
                && passed.symptoms().promotesFloats()) {
            promoting.add(result.config());
        }
    }

    /** How many variants have a result. */
    public long size() {
        return size;
    }

    /** How many wrong results may be only rounding. */
    long nearlyRight() {
        return nearlyRight;
    }

    Instance instance() {
        return instance;
    }

    Marginal marginal(int parameter) {
        return marginals.computeIfAbsent(
                parameter, p -> new Marginal(space.parameters().get(p).values().size()));
    }

    @Nullable
    Build build(@Nullable Pick finalist) {
        if (finalist == null) {
            return null;
        }
        Resources used = finalist.resources();
        return new Build(
                finalist.config(), used == null ? 0 : used.spillStoreBytes(), promoting.contains(finalist.config()));
    }

    Set<String> idleParameters() {
        return lines.entrySet().stream()
                .filter(each -> each.getValue().allAlike())
                .map(each -> space.parameters().get(each.getKey()).name())
                .collect(Collectors.toSet());
    }

    List<String> zeroOutputs() {
        return List.copyOf(zeroOutputs);
    }
}
