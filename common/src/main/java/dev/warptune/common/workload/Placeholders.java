package dev.warptune.common.workload;

import dev.warptune.common.Internal;
import dev.warptune.common.config.Config;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parameters and sizes that stand within a text as <code>${NAME}</code>. */
@Internal
public final class Placeholders {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^{}]*)}");

    private Placeholders() {}

    public static List<String> names(String text) {
        return PLACEHOLDER
                .matcher(text)
                .results()
                .map(found -> found.group(1).strip())
                .distinct()
                .toList();
    }

    /** A name that has no value here stays as it is. */
    public static String fill(String text, Config values) {
        return PLACEHOLDER
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        Objects.toString(values.values().get(found.group(1).strip()), found.group())));
    }

    public static List<String> fill(List<String> options, Config values) {
        return options.stream().map(option -> fill(option, values)).toList();
    }
}
