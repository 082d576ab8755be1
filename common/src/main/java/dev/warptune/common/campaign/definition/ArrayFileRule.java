package dev.warptune.common.campaign.definition;

import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.files.ArrayFile;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.workload.Placeholders;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A .npy file whose name may hold {@link Placeholders}. Each name is read once, when it is first needed. */
public final class ArrayFileRule {
    private final Entry entry;
    private final Function<Entry, ArrayFile> reader;
    private final Map<String, Formula> placeholders = new LinkedHashMap<>();
    private final Map<String, ArrayFile> read = new ConcurrentHashMap<>();

    public ArrayFileRule(Entry entry, Vocabulary vocabulary, Function<Entry, ArrayFile> reader) {
        this.entry = entry;
        this.reader = reader;
        vocabulary
                .placeholders(entry, entry.text())
                .forEach(name -> placeholders.put(name, vocabulary.perVariant(entry.saying(name))));
        if (placeholders.isEmpty()) {
            at(new Bindings(0));
        }
    }

    public Entry entry() {
        return entry;
    }

    public Set<String> names() {
        return placeholders.keySet();
    }

    Stream<Formula> formulas() {
        return placeholders.values().stream();
    }

    public ArrayFile at(Bindings bindings) {
        Map<String, Value> values = new HashMap<>();
        placeholders.forEach((name, formula) -> values.put(name, written(formula.evaluate(bindings))));
        return read.computeIfAbsent(
                Placeholders.fill(entry.text(), new Config(values)),
                name -> reader.apply(placeholders.isEmpty() ? entry : entry.saying(name)));
    }

    /** The files that have been needed so far. */
    Stream<ArrayFile> read() {
        return read.values().stream();
    }

    private static Value written(Datum datum) {
        return datum instanceof Datum.Text text
                ? new Value.Word(text.value())
                : new Value.Word(datum.toString().toLowerCase(Locale.ROOT));
    }
}
