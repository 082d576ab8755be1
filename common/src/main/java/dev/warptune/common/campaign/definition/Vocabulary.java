package dev.warptune.common.campaign.definition;

import dev.warptune.common.campaign.Residency;
import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.config.Config;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.expression.Expression;
import dev.warptune.common.expression.ExpressionException;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.problem.Spelling;
import dev.warptune.common.workload.Placeholders;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names that expressions may use. Slots hold the parameters, the sizes, and then the time or a launch's own. */
public final class Vocabulary {
    public static final String TIME = "time";

    /** Counts the runs of a step that repeats, from 0. */
    public static final String STEP = "step";

    private static final int MAX_NAME_CHARS = 64;
    private static final Pattern GROUPED_DIGITS = Pattern.compile("[0-9]{1,3}(?:,[0-9]{3})++|[0-9]+,[0-9]+[eE].*");

    private final List<String> names = new ArrayList<>();
    private final int parameters;
    private final Set<String> words = new HashSet<>();

    public Vocabulary(Map<String, Entry> parameters, Map<String, Entry> sizes) {
        this.parameters = parameters.size();
        parameters.forEach(this::declare);
        sizes.forEach(this::declare);
        for (Entry values : parameters.values()) {
            values.items().stream().filter(Entry::isText).forEach(value -> words.add(value.text()));
        }
    }

    private void declare(String name, Entry entry) {
        if (!Expression.canName(name)
                || name.equals(TIME)
                || name.equals("defined")
                || name.length() > MAX_NAME_CHARS) {
            throw entry.mistake(Entry.quote(name) + " cannot be a name; use up to " + MAX_NAME_CHARS
                    + " ASCII letters, digits and underscores, with no digit first, and not 'time', 'defined' or a"
                    + " keyword of expressions");
        } else if (names.contains(name)) {
            throw entry.mistake("a parameter and a size cannot share the name '" + name + "'");
        }
        names.add(name);
    }

    public boolean isSize(String name) {
        return names.indexOf(name) >= parameters;
    }

    public int slot(String name) {
        return name.equals(TIME) ? names.size() : names.indexOf(name);
    }

    /** Bindings in which the sizes are set and the parameters are not yet. */
    public Bindings bindings(Config size) {
        Bindings bindings = new Bindings(names.size());
        size.values().forEach((name, value) -> bindings.set(slot(name), Datum.of(value)));
        return bindings;
    }

    /** Compiles a formula that may use parameters and sizes. */
    public Formula perVariant(Entry entry) {
        return compile(entry.place(), entry.label(), entry.text(), names);
    }

    /** The formula may also use the names of {@link Residency}, unless a parameter or size has the same name. */
    public Formula perDevice(Entry entry) {
        return compile(entry.place(), entry.label(), entry.text(), withResidency());
    }

    /** As {@link #perDevice}, and the formula may use {@link #STEP} too. */
    public Formula perLaunchOnDevice(Entry entry) {
        return compile(entry.place(), entry.label(), entry.text(), ofLaunches());
    }

    /** As {@link #perVariant}, and the formula may use {@link #STEP} too. */
    public Formula perLaunch(Entry entry) {
        Formula formula = perLaunchOnDevice(entry);
        // Compiling it with fewer names gives the message for the one that it may not use.
        return needsDevice(formula) ? perVariant(entry) : formula;
    }

    private List<String> withResidency() {
        return Stream.concat(names.stream(), Residency.NAMES.stream())
                .distinct()
                .toList();
    }

    private List<String> ofLaunches() {
        return Stream.concat(withResidency().stream(), Stream.of(STEP))
                .distinct()
                .toList();
    }

    /** The slot of {@link #STEP}, which no formula uses if a parameter or size has that name. */
    int stepSlot() {
        return names.size()
                + (int) Residency.NAMES.stream()
                        .filter(name -> !names.contains(name))
                        .count();
    }

    public boolean usesStep(Formula formula) {
        return formula.expression().slots().anyMatch(slot -> slot == stepSlot());
    }

    /** Whether the formula uses a name of {@link Residency}. */
    public boolean needsDevice(Formula formula) {
        return formula.expression().slots().anyMatch(slot -> slot >= names.size() && slot != stepSlot());
    }

    /** The {@link Placeholders} in a text, each of which must be a parameter or a size. */
    public List<String> placeholders(Entry entry, String text) {
        List<String> used = Placeholders.names(text);
        for (String name : used) {
            if (!names.contains(name)) {
                throw entry.mistake(
                        Entry.quote("${" + name + "}") + " names no parameter or size" + Spelling.advice(name, names));
            }
        }
        return used;
    }

    public boolean usesOnlySizes(Formula formula) {
        return formula.expression().slots().allMatch(slot -> slot >= parameters && slot < names.size());
    }

    public String whyNotPerSize(Formula formula) {
        int first = formula.expression().slots().findFirst().orElse(parameters);
        return (first < parameters ? "uses the parameter " + names.get(first) : "depends on the device")
                + ", but all variants share it, so it may use only sizes";
    }

    /** The parameters and sizes that the formula uses. */
    List<String> namesIn(Formula formula) {
        return formula.expression()
                .slots()
                .filter(slot -> slot < names.size())
                .mapToObj(names::get)
                .toList();
    }

    /** Compiles a formula that may use parameters, sizes and {@code time}. */
    public Formula perMeasurement(Entry entry) {
        List<String> withTime = new ArrayList<>(names);
        withTime.add(TIME);
        return compile(entry.place(), entry.label(), entry.text(), withTime);
    }

    /** For a text that is put together from the campaign's own formulas. */
    Formula perVariant(String place, String text) {
        return compile(place, "", text, names);
    }

    /** Compiles a formula that may use only sizes. */
    public Formula perSize(Entry entry) {
        return perSize(entry.place(), entry.label(), entry.text());
    }

    public Formula perSize(String place, String label, String text) {
        Formula formula = compile(place, label, text, names);
        if (!usesOnlySizes(formula)) {
            throw formula.mistake(whyNotPerSize(formula));
        }
        return formula;
    }

    /** Compiles the formula of a size, which may use only the sizes above it in the file. */
    Formula ofSize(String name, String place, String label, String text) {
        Formula formula = perSize(place, label, text);
        int last = formula.expression().slots().max().orElse(-1);
        if (last >= slot(name)) {
            throw formula.mistake("uses " + names.get(last) + ", but a size may use only the sizes above it");
        }
        return formula;
    }

    private Formula compile(String place, String label, String text, List<String> known) {
        String cause;
        try {
            if (!GROUPED_DIGITS.matcher(text).matches()) {
                return new Formula(place, label, Expression.compile(text, known));
            }
            cause = "it could be one number or several; write a number without commas, or a list in brackets";
        } catch (ExpressionException e) {
            cause = e.unknownName()
                    .filter(name -> words.contains(name) && text.length() > name.length())
                    .map(word -> "unknown name '" + word + "'; to mean the word, put it in quotes: \"" + word + "\"")
                    .or(
                            () -> e.unknownName()
                                    .filter(Residency.NAMES::contains)
                                    .map(
                                            name -> name
                                                    + " is known only on the device, so only a grid, a scalar's value or a scratch array's length can use it"))
                    .or(() -> e.unknownName()
                            .filter(STEP::equals)
                            .map(name -> "'step' is known only in a launch, a scalar's value, a view and a tensor map"))
                    .orElse(e.getMessage());
        }
        throw Problem.badInput(place + ": " + label + ": in " + Entry.quote(text) + ": " + cause);
    }
}
