package dev.warptune.common.campaign.document;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as people write them: {@code 500ms}, {@code 1.5 min}, {@code 1h30m}. */
public final class Durations {
    private static final Duration LONGEST = Duration.ofDays(365);
    private static final Pattern PART = Pattern.compile("\\G\\s*([0-9]{1,12}(?:\\.[0-9]{1,9})?)\\s*([a-zA-Z]+)\\s*");

    private Durations() {}

    /** Empty unless the text has units and the time lies between a millisecond and a year. */
    public static Optional<Duration> parse(String text) {
        Matcher part = PART.matcher(text);
        double millis = 0;
        int end = 0;
        while (part.find()) {
            millis += Double.parseDouble(part.group(1)) * unitMillis(part.group(2));
            end = part.end();
        }
        return end == text.length() && millis >= 1 && millis <= (double) LONGEST.toMillis()
                ? Optional.of(Duration.ofMillis(Math.round(millis)))
                : Optional.empty();
    }

    /** Units must be in lower case, since 10M may well mean ten million. */
    private static double unitMillis(String unit) {
        return switch (unit) {
            case "ms" -> 1;
            case "s", "sec", "secs", "second", "seconds" -> 1e3;
            case "m", "min", "mins", "minute", "minutes" -> 60e3;
            case "h", "hour", "hours" -> 3_600e3;
            case "d", "day", "days" -> 86_400e3;
            default -> Double.NaN;
        };
    }

    public static String format(Duration time) {
        long millis = time.toMillis();
        for (String unit : List.of("h", "m", "s")) {
            long each = (long) unitMillis(unit);
            if (millis % each == 0) {
                return millis / each + unit;
            }
        }
        return millis + "ms";
    }
}
