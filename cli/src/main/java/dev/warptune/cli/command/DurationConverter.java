package dev.warptune.cli.command;

import dev.warptune.common.problem.Problem;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A time on the command line. A bare number is seconds. */
final class DurationConverter {
    private static final Pattern FORM = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?) ?(ms|s|m|h)?");
    private static final Map<String, Double> MILLISECONDS = Map.of("ms", 1.0, "s", 1e3, "m", 60e3, "h", 3600e3);

    private DurationConverter() {}

    static Duration parse(String option, String typed) {
        Matcher parts = FORM.matcher(typed.strip());
        if (!parts.matches()) {
            throw Problem.badInput(option + " takes a time such as 50ms, 30s or 10m, not '" + typed + "'");
        }
        double unit = MILLISECONDS.getOrDefault(String.valueOf(parts.group(2)), 1e3);
        return Duration.ofNanos(Math.round(Double.parseDouble(parts.group(1)) * unit * 1e6));
    }
}
