package dev.warptune.common.campaign.t1;

import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.document.Numbers;
import dev.warptune.common.expression.Expression;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Substitutes the values of ProblemSize and of BenchmarkConfig's constants into T1 expressions. */
final class T1Names {
    private static final Pattern NAME_OR_STRING = Pattern.compile("'[^']*+'|\"[^\"]*+\"|\\b[A-Za-z_]\\w*+");

    private final Map<String, Entry> parameters;
    private final Map<String, Entry> constants;
    private final Set<String> used = new HashSet<>();

    /** @param parameters the values of each, as written */
    T1Names(Map<String, Entry> parameters, Map<String, Entry> constants) {
        this.parameters = parameters;
        this.constants = new LinkedHashMap<>(constants);
        this.constants.keySet().removeAll(parameters.keySet());
    }

    boolean isParameter(String name) {
        return parameters.containsKey(name);
    }

    Entry expression(Entry written) {
        return replace(written, Map.of());
    }

    /** In an array's size, a parameter's name means the list of its values. */
    Entry size(Entry written) {
        return replace(written, parameters);
    }

    /** The numeric constants that the source mentions, to be defined as macros. */
    Map<String, String> macros(Set<String> words) {
        Map<String, String> macros = new LinkedHashMap<>();
        constants.forEach((name, value) -> {
            if (words.contains(name)
                    && value.isText()
                    && Numbers.parse(value.text()).isPresent()) {
                used.add(name);
                macros.put(name, value.text());
            }
        });
        return macros;
    }

    boolean used(String constant) {
        return used.contains(constant);
    }

    private Entry replace(Entry written, Map<String, Entry> lists) {
        Matcher name = NAME_OR_STRING.matcher(written.text());
        StringBuilder text = new StringBuilder();
        while (name.find()) {
            Entry meant = lists.getOrDefault(name.group(), constants.get(name.group()));
            if (meant != null) {
                used.add(name.group());
                name.appendReplacement(text, Matcher.quoteReplacement(spell(meant)));
            }
            if (text.length() > Expression.MAX_CHARS) {
                throw written.mistake("with its names written out, it is longer than the limit of "
                        + Expression.MAX_CHARS + " characters");
            }
        }
        return written.as(name.appendTail(text).toString());
    }

    private static String spell(Entry value) {
        return value.isList()
                ? value.items().stream().map(Entry::text).collect(Collectors.joining(", ", "[", "]"))
                : "(" + value.text() + ")";
    }
}
