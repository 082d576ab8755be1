package dev.warptune.coordinator.handover;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Macro;
import dev.warptune.common.problem.Problem;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A config as a compiler's options, on one line that a POSIX shell reads as words and nothing else. */
public final class Flags {
    private static final Pattern BARE = Pattern.compile("[\\w.:+=/-]*");

    private Flags() {}

    /** @throws Problem when no macro can have a parameter's name */
    public static String of(Config config) {
        return Macro.all(config).stream().map(Flags::option).collect(Collectors.joining(" ", "", "\n"));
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
        String option = "-D" + macro.name() + "=" + macro.text();
        return BARE.matcher(option).matches() ? option : "'" + option.replace("'", "'\\''") + "'";
    }
}
