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
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Works out the combinations of sizes, from the file and from the command line. */
public final class Sizes {
    private static final int MAX_COMBINATIONS = 1_000;

    /** A comma that starts another size, as in {@code n=4096,m=128}. */
    private static final Pattern NEXT_SIZE = Pattern.compile(",(?=\\s*[A-Za-z_]\\w*\\s*=[^=])");

    private final Vocabulary vocabulary;
    private final Set<String> names;

    /** A row stands for every combination of its values. */
    private final List<Entry> rows;

    private final EvaluationBudget evaluationBudget = new EvaluationBudget();

    /** @param written rows that all have the same names; none for a campaign with no sizes */
    public Sizes(List<Entry> written, Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
        names = written.isEmpty() ? Set.of() : written.get(0).entries().keySet();
        rows = written;
    }

    private List<Dimension> dimensions(Entry row) {
        Map<String, Entry> values = row.entries();
        return names.stream()
                .map(name -> Dimension.size(name, Objects.requireNonNull(values.get(name)), vocabulary))
                .toList();
    }

    /** How each size follows from those before it. One that the rows write in different ways follows from none. */
    public List<Dimension> rules() {
        return rows.stream()
                .limit(1)
                .flatMap(first -> dimensions(first).stream())
                .map(size -> writtenAlike(size.name()) ? size : new Dimension(size.name(), size.origin(), List.of()))
                .toList();
    }

    private boolean writtenAlike(String name) {
        return rows.stream()
                        .map(row ->
                                Objects.requireNonNull(row.entries().get(name)).outline())
                        .distinct()
                        .count()
                == 1;
    }

    /**
     * Overrides select the rows that have their values. Values that no row has replace those of every row. So rows
     * that spell out a product behave as the product does.
     */
    public List<Config> combinations(List<String> overrides) {
        Map<String, List<Dimension.Item>> overridden = overrides(overrides);
        // Queries rebuild a campaign for each of its sizes, so naming every size must not evaluate every row.
        if (rows.size() < 2 || overridden.size() == names.size()) {
            return rows.isEmpty() ? List.of(Config.EMPTY) : product(rows.get(0), overridden);
        }
        Set<Config> listed = listed();
        Set<List<Value>> selectable =
                listed.stream().map(size -> part(size, overridden.keySet())).collect(Collectors.toSet());
        Set<Config> chosen = new LinkedHashSet<>();
        for (Entry row : rows) {
            product(row, overridden).stream()
                    .filter(size -> listed.contains(size) || !selectable.contains(part(size, overridden.keySet())))
                    .forEach(chosen::add);
            requireFew(chosen, "--size");
        }
        return List.copyOf(chosen);
    }

    private Set<Config> listed() {
        Map<Config, Entry> listed = new HashMap<>();
        for (Entry row : rows) {
            for (Config size : product(row, Map.of())) {
                Entry earlier = listed.put(size, row);
                if (earlier != null) {
                    throw row.mistake(size + " is listed twice; it is also at " + earlier.place());
                }
            }
            requireFew(listed.keySet(), row.origin());
        }
        return listed.keySet();
    }

    private static List<Value> part(Config size, Set<String> names) {
        return names.stream().map(size.values()::get).toList();
    }

    private List<Config> product(Entry row, Map<String, List<Dimension.Item>> overridden) {
        List<Config> combinations = List.of(Config.EMPTY);
        for (Dimension inFile : dimensions(row)) {
            String name = inFile.name();
            List<Dimension.Item> items = overridden.get(name);
            combinations = extend(combinations, items == null ? inFile : new Dimension(name, "--size " + name, items));
        }
        return combinations;
    }

    private static void requireFew(Set<Config> combinations, String origin) {
        if (combinations.size() > MAX_COMBINATIONS) {
            throw Problem.badInput(origin + ": the sizes have more combinations than the limit of " + MAX_COMBINATIONS);
        }
    }

    /** A name that is given twice has both values. */
    private Map<String, List<Dimension.Item>> overrides(List<String> overrides) {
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

    private List<Config> extend(List<Config> combinations, Dimension size) {
        Set<Config> extended = new LinkedHashSet<>();
        for (Config earlier : combinations) {
            Bindings bindings = vocabulary.bindings(earlier);
            List<Value> given = size.values(bindings);
            evaluationBudget.add(bindings.steps(), size.origin());
            for (Value value : given) {
                Map<String, Value> values = new LinkedHashMap<>(earlier.values());
                values.put(size.name(), number(value, size));
                extended.add(new Config(values));
                requireFew(extended, size.origin());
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
