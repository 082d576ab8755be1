package dev.warptune.common.campaign.definition;

import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.document.Numbers;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.problem.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Works out the combinations of sizes, from the file and from the command line. */
public final class Sizes {
    private static final int MAX_COMBINATIONS = 1_000;

    /** A comma that starts another size, as in {@code n=4096,m=128}. */
    private static final Pattern NEXT_SIZE = Pattern.compile(",(?=\\s*[A-Za-z_]\\w*\\s*=[^=])");

    private Sizes() {}

    public static List<Config> combinations(List<Dimension> written, List<String> overrides, Vocabulary vocabulary) {
        Set<String> names = written.stream().map(Dimension::name).collect(Collectors.toCollection(LinkedHashSet::new));
        Map<String, List<Dimension.Item>> overridden = overrides(overrides, names, vocabulary);
        EvaluationBudget evaluationBudget = new EvaluationBudget();
        List<Config> combinations = List.of(Config.EMPTY);
        for (Dimension inFile : written) {
            String name = inFile.name();
            List<Dimension.Item> items = overridden.get(name);
            combinations = extend(
                    combinations,
                    items == null ? inFile : new Dimension(name, "--size " + name, items),
                    vocabulary,
                    evaluationBudget);
        }
        return combinations;
    }

    /** A name that is given twice has both values. */
    private static Map<String, List<Dimension.Item>> overrides(
            List<String> overrides, Set<String> names, Vocabulary vocabulary) {
        Map<String, List<Dimension.Item>> items = new HashMap<>();
        for (String override : overrides) {
            for (String assignment : NEXT_SIZE.split(override, -1)) {
                String[] sides = assignment.split("=", 2);
                String name = sides[0].strip();
                if (sides.length < 2) {
                    throw Problem.badInput("--size: " + Entry.quote(assignment) + " is not of the form n=4096");
                } else if (!names.contains(name)) {
                    throw Problem.badInput(
                            "--size: the campaign has no size " + Entry.quote(name) + Spelling.advice(name, names));
                }
                items.computeIfAbsent(name, unused -> new ArrayList<>())
                        .add(new Dimension.Computed(vocabulary.ofSize(name, "--size", name, sides[1].strip())));
            }
        }
        return items;
    }

    private static List<Config> extend(
            List<Config> combinations, Dimension size, Vocabulary vocabulary, EvaluationBudget evaluationBudget) {
        Set<Config> extended = new LinkedHashSet<>();
        for (Config earlier : combinations) {
            Bindings bindings = vocabulary.bindings(earlier);
            List<Value> given = size.values(bindings);
            evaluationBudget.add(bindings.steps(), size.origin());
            for (Value value : given) {
                Map<String, Value> values = new LinkedHashMap<>(earlier.values());
                values.put(size.name(), number(value, size));
                extended.add(new Config(values));
                if (extended.size() > MAX_COMBINATIONS) {
                    throw Problem.badInput(
                            size.origin() + ": the sizes have more combinations than the limit of " + MAX_COMBINATIONS);
                }
            }
        }
        return List.copyOf(extended);
    }

    public static Value number(Value value, Dimension size) {
        if (value instanceof Value.Word) {
            throw Problem.badInput(size.origin() + ": a size is a number, not '" + value + "'");
        }
        OptionalLong whole = Numbers.whole(Datum.of(value));
        return whole.isPresent() ? new Value.Int(whole.getAsLong()) : value;
    }
}
