package dev.warptune.common.campaign.definition;

import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.document.Numbers;
import dev.warptune.common.config.Value;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.problem.Problem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A parameter or a size as written: words, and formulas that each give one value or a list of them. */
public record Dimension(String name, String origin, List<Item> items) {
    static final int MAX_VALUES = 100_000;
    public static final int MAX_VALUES_IN_ALL = 1_000_000;

    private static final int MAX_WORD_CHARS = 100;
    private static final int MAX_STEPS = 10_000_000;

    /** Safe as the text of a macro: nothing that opens a comment or a string, ends a line, or starts another option. */
    private static final Pattern WORD = Pattern.compile("(?!.* -)[A-Za-z_][\\w:<>. -]*\\**"
            + "|-?[0-9]*\\.?[0-9]+\\.?(?:[eE][+-]?[0-9]+)?[fFuUlL]+"
            + "|(?!0[xXoObB])[0-9]+[A-DF-Za-df-z]\\w*");

    private static final Pattern SCIENTIFIC = Pattern.compile("[+-]?[0-9_.]+[eE]\\+?[0-9]+");
    private static final Pattern LOOP = Pattern.compile("\\sfor\\s+\\w+\\s+in\\b");
    private static final Pattern NAME = Pattern.compile("\\b[A-Za-z_]\\w*");
    private static final Set<String> BOOLEANS = Set.of("true", "false", "True", "False", "TRUE", "FALSE");

    /** What JSON writers put for a missing number. */
    private static final Set<String> GAPS = Set.of("null", "NaN", "Infinity");

    sealed interface Item {}

    record Fixed(Value value) implements Item {}

    record Computed(Formula formula) implements Item {}

    public static Dimension parameter(String name, Entry entry, Vocabulary vocabulary) {
        List<Entry> written = written(entry);
        // Even if a size is named n, the n in [n, t] is a word; in [64, n] it is the size.
        boolean hasWords = written.stream().anyMatch(item -> isWord(item.text(), vocabulary));
        List<Item> items = new ArrayList<>();
        for (Entry item : written) {
            String text = item.text();
            if (GAPS.contains(text)
                    && written.stream()
                            .anyMatch(other -> Numbers.parse(other.text()).isPresent())) {
                throw item.mistake(text + " is not a number, as other values here are");
            } else if (text.length() > MAX_WORD_CHARS && WORD.matcher(text).matches() && !usesSize(text, vocabulary)) {
                throw item.mistake(
                        Entry.quote(text) + " is past the limit of " + MAX_WORD_CHARS + " characters for a word");
            } else if (BOOLEANS.contains(text)) {
                items.add(new Fixed(new Value.Bool(Boolean.parseBoolean(text))));
            } else if (isWord(text, vocabulary) || (hasWords && vocabulary.isSize(text))) {
                items.add(new Fixed(new Value.Word(text)));
            } else {
                items.add(new Computed(vocabulary.perSize(item.place(), item.label(), bracketLoop(text))));
            }
        }
        return new Dimension(name, entry.origin(), items);
    }

    public static Dimension size(String name, Entry entry, Vocabulary vocabulary) {
        List<Item> items = new ArrayList<>();
        for (Entry item : written(entry)) {
            items.add(new Computed(vocabulary.ofSize(name, item.place(), item.label(), bracketLoop(item.text()))));
        }
        return new Dimension(name, entry.origin(), items);
    }

    private static List<Entry> written(Entry entry) {
        if (entry.isBlank()) {
            throw entry.mistake("it has no values");
        }
        List<Entry> items = entry.items();
        Set<String> seen = new HashSet<>();
        for (Entry item : items) {
            if (seen.size() == MAX_VALUES) {
                throw entry.mistake("it has more than the limit of " + MAX_VALUES + " values");
            } else if (!seen.add(item.text())) {
                throw item.mistake("the value " + Entry.quote(item.text()) + " is listed twice");
            }
        }
        return items;
    }

    private static boolean isWord(String text, Vocabulary vocabulary) {
        return isSafeWord(text) && !BOOLEANS.contains(text) && !usesSize(text, vocabulary);
    }

    private static boolean usesSize(String text, Vocabulary vocabulary) {
        return NAME.matcher(text).results().map(MatchResult::group).anyMatch(vocabulary::isSize);
    }

    private static boolean isSafeWord(String text) {
        return text.length() <= MAX_WORD_CHARS && WORD.matcher(text).matches();
    }

    /** Restores the brackets of an unquoted list comprehension, which YAML has read as a list and removed. */
    private static String bracketLoop(String text) {
        Matcher loop = LOOP.matcher(text);
        while (loop.find()) {
            if (text.chars()
                            .limit(loop.start())
                            .map(c -> c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0)
                            .sum()
                    == 0) {
                return "[" + text + "]";
            }
        }
        return text;
    }

    public boolean usesSizes() {
        return items.stream().anyMatch(Dimension::usesSizes);
    }

    /**
     * An expression that is true at the sizes where this parameter has the value. Empty if that holds at every size.
     *
     * @param sizes any sizes at which the formulas can be evaluated
     */
    public Optional<String> condition(Value value, Bindings sizes) {
        List<Item> fixed = items.stream().filter(item -> !usesSizes(item)).toList();
        if (!usesSizes()
                || (!fixed.isEmpty()
                        && new Dimension(name, origin, fixed).values(sizes).contains(value))) {
            return Optional.empty();
        }
        return Optional.of(items.stream()
                .filter(Dimension::usesSizes)
                .map(item -> ((Computed) item).formula())
                .map(formula -> name + (formula.evaluate(sizes) instanceof Datum.Sequence ? " in (" : " == (")
                        + formula.expression() + ")")
                .collect(Collectors.joining(" or ")));
    }

    private static boolean usesSizes(Item item) {
        return item instanceof Computed computed
                && computed.formula().expression().slots().findAny().isPresent();
    }

    /** A value that several formulas give is listed once. */
    public List<Value> values(Bindings sizes) {
        Set<Value> values = new LinkedHashSet<>();
        long count = 0;
        for (Item item : items) {
            if (item instanceof Fixed fixed) {
                values.add(fixed.value());
            } else if (item instanceof Computed computed) {
                Datum result = computed.formula().evaluate(sizes);
                List<Datum> data = result instanceof Datum.Sequence list ? list.items() : List.of(result);
                count += data.size();
                if (count > MAX_VALUES) {
                    throw Problem.badInput(origin + ": it has more than the limit of " + MAX_VALUES + " values");
                } else if (sizes.steps() > MAX_STEPS) {
                    throw Problem.badInput(origin + ": the values take more than the limit of " + MAX_STEPS + " steps");
                }
                data.forEach(datum -> values.add(value(datum, computed.formula())));
            }
        }
        if (values.isEmpty()) {
            throw Problem.badInput(origin + ": it has no values");
        }
        return List.copyOf(values);
    }

    private static Value value(Datum datum, Formula formula) {
        if (datum instanceof Datum.Int whole) {
            return new Value.Int(whole.value());
        } else if (datum instanceof Datum.Bool bool) {
            return new Value.Bool(bool.truth());
        } else if (datum instanceof Datum.Real real && Double.isFinite(real.value())) {
            OptionalLong whole = Numbers.whole(real);
            return whole.isPresent()
                            && SCIENTIFIC
                                    .matcher(formula.expression().toString())
                                    .matches()
                    ? new Value.Int(whole.getAsLong())
                    : new Value.Real(real.value());
        } else if (datum instanceof Datum.Text text && isSafeWord(text.value())) {
            return new Value.Word(text.value());
        }
        throw formula.mistake("gives " + Entry.quote(datum.toString()) + ", but a value is a 64-bit integer, a finite"
                + " float, true, false, or a word of up to " + MAX_WORD_CHARS
                + " letters, digits, spaces and _ : < > . -");
    }
}
