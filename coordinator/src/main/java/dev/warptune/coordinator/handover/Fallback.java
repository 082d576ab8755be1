package dev.warptune.coordinator.handover;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.CCondition;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.expression.Expression;
import dev.warptune.common.expression.ExpressionException;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.query.Alternative;
import dev.warptune.coordinator.query.Best;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A config that a header gives for sizes that were not tuned, where they are nearest to one that was.
 *
 * @param condition on the sizes, for C++ and its preprocessor
 */
record Fallback(Config config, double timeUs, String condition) {
    static final String ALWAYS = "1";

    /**
     * The fallbacks in the order in which they are tried, up to the first that serves every size.
     *
     * @param variable gives the text for a size, as a 64-bit integer
     */
    static List<Fallback> of(Best choice, UnaryOperator<String> variable) {
        if (choice.alternatives() == null) {
            return List.of(new Fallback(choice.config(), choice.timeUs(), ALWAYS));
        }
        List<Fallback> fallbacks = new ArrayList<>();
        for (Alternative each : choice.alternatives()) {
            if (fallbacks.stream().noneMatch(Fallback::always)) {
                List<String> conditions = each.requires().stream()
                        .map(text -> condition(text, each.config(), choice.size(), variable))
                        .filter(condition -> !condition.equals(ALWAYS))
                        .distinct()
                        .toList();
                fallbacks.add(new Fallback(
                        each.config(), each.timeUs(), conditions.isEmpty() ? ALWAYS : String.join(" && ", conditions)));
            }
        }
        return fallbacks;
    }

    /** Whether the choice's own config serves every size that is nearest to it. */
    static boolean needless(Best choice, List<Fallback> fallbacks) {
        return fallbacks.size() == 1
                && fallbacks.get(0).always()
                && fallbacks.get(0).config().equals(choice.config());
    }

    boolean always() {
        return condition.equals(ALWAYS);
    }

    /** A constraint that C cannot express is assumed to hold only where the sizes in it have their tuned values. */
    private static String condition(String text, Config config, Config size, UnaryOperator<String> variable) {
        Map<String, Value> known = new LinkedHashMap<>(config.values());
        known.putAll(size.values());
        List<String> names = List.copyOf(known.keySet());
        Bindings values = new Bindings(names.size());
        Map<Integer, String> variables = new HashMap<>();
        known.forEach((name, value) -> {
            values.set(names.indexOf(name), Datum.of(value));
            if (value instanceof Value.Int && size.values().containsKey(name)) {
                variables.put(names.indexOf(name), variable.apply(name));
            }
        });
        try {
            Expression expression = Expression.compile(text, names);
            return CCondition.of(expression, variables, values)
                    .orElseGet(() -> expression
                            .slots()
                            .filter(variables::containsKey)
                            .mapToObj(slot -> variables.get(slot) + " == " + known.get(names.get(slot)))
                            .reduce((one, other) -> one + " && " + other)
                            .orElse(ALWAYS));
        } catch (ExpressionException e) {
            throw Problem.badInput("the header cannot restate the condition " + text + ": " + e.getMessage());
        }
    }
}
