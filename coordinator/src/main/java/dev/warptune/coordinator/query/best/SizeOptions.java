package dev.warptune.coordinator.query.best;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.outcome.FinalistCheck;
import dev.warptune.common.statistics.Allowance;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.Verdict;
import dev.warptune.coordinator.query.compare.SlowdownMatrix;
import dev.warptune.coordinator.query.compare.Slowdowns;
import dev.warptune.coordinator.store.Costs;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The configs that one size may share with others, and how much is against each. */
final class SizeOptions {
    /** A time from screening may be lucky, so it must be within the allowance by this much to spare. */
    private static final double SCREENING_LUCK = 0.05;

    /** Each of these outweighs those after it, and the last outweighs any slowdown. */
    private static final double LESS_TRUSTED = 1e6;

    private static final double CHANGED = 1e4;
    private static final double NEW_CONFIG = 1e2;

    /**
     * A step away from the baseline counts as this share of the noise. Equally fast configs are then ordered by their
     * values, which a rerun does not change. A threshold for ties would not do that: configs near it would cross it.
     */
    private static final double STEP = 0.75;

    /** Orders configs whose times are equal and have no noise. */
    private static final double LEAST_STEP = 1e-6;

    private static final double MOST_STEPS_OF_A_PARAMETER = 3;

    private final SlowdownMatrix matrix;
    private final KnownWrong wrong;
    private final LongFunction<Config> configs;
    private final List<Allowance> allowances;
    private final Map<Long, Pick> checked = new HashMap<>();

    /** What the size gets when it shares nothing. */
    private final long own;

    SizeOptions(SlowdownMatrix matrix, long own, double percent, KnownWrong wrong, LongFunction<Config> configs) {
        this.matrix = matrix;
        this.own = own;
        this.wrong = wrong;
        this.configs = configs;
        allowances = matrix.devices().stream()
                .map(device -> allowance(device, percent))
                .toList();
        matrix.devices().stream()
                .flatMap(device -> device.current().entries().stream())
                .flatMap(run -> Stream.ofNullable(run.target().verdict()))
                .flatMap(Verdict::picks)
                .filter(pick -> pick.checked() != null)
                .forEach(pick -> checked.putIfAbsent(Costs.key(pick.config()), pick));
    }

    private static Allowance allowance(Slowdowns device, double percent) {
        Verdict verdict = device.answer().verdict();
        DeviceKind kind = device.current().newest().kind();
        return verdict.confirmed() && !kind.replayed()
                ? Allowance.measured(
                        percent,
                        verdict.cost(),
                        verdict.best().timeUs(),
                        kind.backend().timesLaunches())
                : Allowance.exact(percent);
    }

    /**
     * Never empty. A size keeps its earlier config until that is clearly too slow, and may leave it only for one that
     * is clearly fast enough, so noise near the limit changes nothing.
     *
     * @param inUse the configs that any size had earlier
     */
    Map<Long, Double> costs(@Nullable Long earlier, Set<Long> inUse) {
        Set<Long> keys = new HashSet<>();
        boolean keeps = earlier != null && usable(earlier, Allowance::mayAdmit) && keys.add(earlier);
        matrix.devices().get(0).within(allowances.get(0)::limit, key -> {
            if (usable(key, keeps ? Allowance::clearlyAdmits : Allowance::admits)) {
                keys.add(key);
            }
        });
        if (keys.isEmpty()) {
            keys.add(own);
        }
        Map<Long, Double> costs = new HashMap<>();
        keys.forEach(key -> costs.put(
                key,
                distrust(key) * LESS_TRUSTED
                        + (key.equals(earlier) ? 0 : CHANGED)
                        + (inUse.contains(key) ? 0 : NEW_CONFIG)
                        + Math.log(worstSlowdown(key))
                        + steps(key)
                                * Math.max(LEAST_STEP, STEP * allowances.get(0).noise())));
        return costs;
    }

    private boolean usable(long key, BiPredicate<Allowance, Double> within) {
        for (int place = 0; place < allowances.size(); place++) {
            Slowdowns device = matrix.devices().get(place);
            boolean mayBeLucky = device.screened(key)
                    && !device.current().newest().kind().replayed()
                    && device.pick(key).isEmpty();
            if (!within.test(allowances.get(place), device.of(key) + (mayBeLucky ? SCREENING_LUCK : 0))) {
                return false;
            }
        }
        // No size gets a flaw that its own config is free of.
        return (!wrongElsewhere(key) || wrongElsewhere(own)) && (!needsContents(key) || needsContents(own));
    }

    private long distrust(long key) {
        return Stream.of(
                        wrongElsewhere(key),
                        needsContents(key),
                        !checked.isEmpty() && !checked.containsKey(key),
                        matrix.devices().stream()
                                .anyMatch(device -> device.screened(key)
                                        && !device.current().newest().kind().replayed()))
                .filter(Boolean::booleanValue)
                .count();
    }

    private boolean wrongElsewhere(long key) {
        return wrong.elsewhere(key, matrix.devices().get(0).current().size()).isPresent();
    }

    private boolean needsContents(long key) {
        Pick pick = checked.get(key);
        return pick != null && pick.failed(FinalistCheck.INITIAL_CONTENTS);
    }

    private double worstSlowdown(long key) {
        return matrix.devices().stream()
                .mapToDouble(device -> device.of(key))
                .filter(Double::isFinite)
                .max()
                .orElseThrow();
    }

    /** How far the config is from the baseline: a step for each parameter that differs, or for each doubling of it. */
    private double steps(long key) {
        Pick baseline = matrix.devices().get(0).answer().verdict().baseline();
        Map<String, Value> values = configs.apply(key).values();
        return baseline == null
                ? 0
                : baseline.config().values().entrySet().stream()
                        .mapToDouble(
                                usual -> steps(usual.getValue(), values.getOrDefault(usual.getKey(), usual.getValue())))
                        .sum();
    }

    private static double steps(Value from, Value to) {
        if (from instanceof Value.Int one && to instanceof Value.Int other && one.value() > 0 && other.value() > 0) {
            double doublings = Math.abs(Math.log((double) other.value() / one.value()) / Math.log(2));
            return doublings == 0 ? 0 : Math.max(1, Math.min(doublings, MOST_STEPS_OF_A_PARAMETER));
        }
        return from.equals(to) ? 0 : 1;
    }
}
