package dev.warptune.common.config;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a kernel's source sees of a parameter, in tuning and in what is exported for an application. */
public record Macro(String name, String text) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*");

    public static Macro of(String name, Value value) {
        if (value instanceof Value.Bool bool) {
            return new Macro(name, bool.value() ? "1" : "0");
        }
        return new Macro(name, value.toString().replace('\n', ' ').replace('\r', ' '));
    }

    /** The macro {@code NAME_word}, which lets {@code #if} test a word. Empty unless that is a valid macro name. */
    public static Optional<Macro> flag(String name, Value value) {
        return Optional.of(new Macro(name + "_" + value, "1"))
                .filter(flag -> value instanceof Value.Word && flag.isDefinable());
    }

    public static List<Macro> all(Config config) {
        return config.values().entrySet().stream()
                .flatMap(each -> Stream.concat(
                        Stream.of(of(each.getKey(), each.getValue())), flag(each.getKey(), each.getValue()).stream()))
                .toList();
    }

    /** Always true for a campaign's parameter, but an imported parameter may have any name. */
    public boolean isDefinable() {
        return NAME.matcher(name).matches() && !name.equals("defined");
    }
}
