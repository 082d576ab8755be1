package dev.warptune.coordinator.handover;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Macro;
import dev.warptune.common.problem.Problem;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A config as a compiler's options, on one line that a POSIX shell reads as words and nothing else. */
public final class Flags {
    private static final Pattern BARE = Pattern.compile("[\\w.:+=/-]*");

    private Flags() {}

    /** @throws Problem when no macro can have a parameter's name */
    public static String of(Config config) {
        return of(config, List.of());
    }

    /** @param options go after the macros */
    public static String of(Config config, List<String> options) {
        return Stream.concat(Macro.all(config).stream().map(Flags::option), options.stream())
                .map(Flags::quoted)
                .collect(Collectors.joining(" ", "", "\n"));
    }

    public static Optional<String> warning(Config config) {
        return Macro.all(config).stream()
                .filter(macro -> !BARE.matcher(macro.text()).matches())
                .findFirst()
                .map(macro -> "the value of " + macro.name() + " is in quotes, which make, eval and xargs read and"
                        + " $(...) does not. nvcc gives commas and a shell's characters meanings of its own;"
                        + " --format header has no such trouble");
    }

    private static String option(Macro macro) {
        if (!macro.isDefinable()) {
            throw Problem.badInput("no macro can be called '" + macro.name() + "'; --format header gives it a name");
        }
        return "-D" + macro.name() + "=" + macro.text();
    }

    private static String quoted(String option) {
        return BARE.matcher(option).matches() ? option : "'" + option.replace("'", "'\\''") + "'";
    }
}
