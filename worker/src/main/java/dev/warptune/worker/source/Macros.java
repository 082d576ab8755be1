package dev.warptune.worker.source;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Macro;
import dev.warptune.common.config.Value;
import dev.warptune.common.syntax.Text;
import java.util.regex.Matcher;

/**
 * Parameters as macros. Each goes through a second name that holds its value, so that it can be undefined around a
 * library's header and defined again: NVRTC has no {@code push_macro}.
 */
final class Macros {
    private static final String HOLDER = "WARPTUNE_VALUE_";

    private Macros() {}

    static String define(Config config) {
        StringBuilder lines = new StringBuilder();
        config.values().forEach((name, value) -> {
            // The comment keeps a value that ends in a backslash from taking in the next line.
            lines.append(
                    "#define " + HOLDER + name + " " + Macro.of(name, value).text() + " /**/\n" + show(name));
            Macro.flag(name, value).ifPresent(flag -> lines.append("#define " + flag.name() + " 1\n"));
        });
        return lines.toString();
    }

    static String undefine(Config config) {
        StringBuilder lines = new StringBuilder();
        config.values().forEach((name, value) -> {
            lines.append(hide(name)).append(hide(HOLDER + name));
            Macro.flag(name, value).ifPresent(flag -> lines.append(hide(flag.name())));
        });
        return lines.toString();
    }

    static String hide(String name) {
        return "#undef " + name + "\n";
    }

    static String show(String name) {
        return "#define " + name + " " + HOLDER + name + "\n";
    }

    /** Writes values in place of the parameters in a function's name. */
    static String substitute(String function, Config config) {
        return Text.WORD.matcher(function).replaceAll(word -> {
            Value value = config.values().get(word.group());
            return Matcher.quoteReplacement(
                    value == null ? word.group() : Macro.of(word.group(), value).text());
        });
    }

    /** Makes the compiler's messages name this place for the line that follows. */
    static String line(long number, String file) {
        return "#line " + number + " \""
                + file.replace("\\", "\\\\").replace("\"", "\\\"").replace('\n', ' ') + "\"\n";
    }
}
