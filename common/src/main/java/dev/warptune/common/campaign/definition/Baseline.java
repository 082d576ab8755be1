package dev.warptune.common.campaign.definition;

import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.problem.Spelling;
import dev.warptune.common.space.Parameter;
import dev.warptune.common.space.Space;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The variant that others are compared with.
 *
 * @param written values for some or all of the parameters
 */
public record Baseline(Map<String, Entry> written, String place) {
    /** Says why a variant cannot be launched, if it cannot. */
    @FunctionalInterface
    public interface LaunchTest {
        Optional<String> obstacle(long index);
    }

    /** Parameters that the file does not set take their values from the first variant that can be launched. */
    public long find(Space space, Config size, Vocabulary vocabulary, LaunchTest test) {
        Map<String, Value> values = new LinkedHashMap<>();
        written.forEach((name, entry) -> values.put(name, value(name, entry, space, size, vocabulary)));
        Config config = new Config(values);
        OptionalLong launchable =
                space.first(config, index -> test.obstacle(index).isEmpty());
        if (launchable.isPresent()) {
            return launchable.getAsLong();
        }
        String forSize = size.values().isEmpty() ? "" : " for " + size;
        OptionalLong valid = space.first(config, index -> true);
        if (valid.isPresent()) {
            throw Problem.badInput(place + ": the baseline " + space.config(valid.getAsLong()) + " cannot be launched"
                    + forSize + ": " + test.obstacle(valid.getAsLong()).orElseThrow());
        }
        throw Problem.badInput(place + ": "
                + space.violatedBy(config)
                        .map(broken -> "the baseline " + config + " breaks the constraint '" + broken.expression()
                                + "' (" + broken.place() + ")" + forSize)
                        .orElse(
                                written.isEmpty()
                                        ? "no valid variant was found within the search limit" + forSize
                                                + "; check the constraints, or give a baseline"
                                        : "no variant within the constraints was found that agrees with the baseline "
                                                + config + forSize));
    }

    private static Value value(String name, Entry entry, Space space, Config size, Vocabulary vocabulary) {
        List<String> names = space.parameters().stream().map(Parameter::name).toList();
        if (!names.contains(name)) {
            throw entry.mistake("unknown parameter " + Entry.quote(name) + Spelling.advice(name, names));
        }
        List<Value> allowed = space.parameters().get(names.indexOf(name)).values();
        Value word = new Value.Word(entry.text());
        if (allowed.contains(word)) {
            return word;
        }
        List<Value> given = Dimension.parameter(name, entry, vocabulary).values(vocabulary.bindings(size));
        if (given.size() == 1 && allowed.contains(given.get(0))) {
            return given.get(0);
        }
        return allowed.stream()
                .filter(value -> given.size() == 1 && sameNumber(value, given.get(0)))
                .findFirst()
                .orElseThrow(() -> {
                    List<String> known = allowed.stream().map(Value::toString).toList();
                    return entry.mistake(Entry.quote(entry.text()) + " is not one of the parameter's values"
                            + Spelling.advice(entry.text(), known));
                });
    }

    private static boolean sameNumber(Value a, Value b) {
        Optional<BigDecimal> number = Datum.of(a).number();
        return number.isPresent() && number.equals(Datum.of(b).number());
    }
}
