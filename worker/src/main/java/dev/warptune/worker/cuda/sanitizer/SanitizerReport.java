package dev.warptune.worker.cuda.sanitizer;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads what compute-sanitizer logs. */
final class SanitizerReport {
    private static final Pattern FAULT = Pattern.compile("Race reported|hazard detected|^(Invalid|Misaligned|Illegal"
            + "|Out-of-range|Barrier error|Warpgroup|Cluster target|Malloc/Free error|Hardware exception)");
    private static final Pattern NOISE =
            Pattern.compile("^(Error|Warning): | \\[\\d+ hazards?\\]|(?<=Access) (to|at) 0x\\p{XDigit}+");
    private static final int MOST_LINES = 5;

    private SanitizerReport() {}

    /** The first fault of a kernel that the text reports, on one line. Empty if it reports only the tool's own trouble. */
    static Optional<String> fault(String logged) {
        List<String> record = lines(logged)
                .dropWhile(FAULT.asPredicate().negate())
                .takeWhile(line -> !line.isEmpty())
                .map(line -> NOISE.matcher(line).replaceAll(""))
                .toList();
        if (record.isEmpty()) {
            return Optional.empty();
        }
        // A race goes on to list every other access that takes part in it.
        int lines = record.get(0).contains("Race reported") ? 2 : MOST_LINES;
        return Optional.of(String.join(" ", record.subList(0, Math.min(lines, record.size()))));
    }

    static String firstLine(String logged) {
        return lines(logged).filter(line -> !line.isEmpty()).findFirst().orElse("");
    }

    private static Stream<String> lines(String logged) {
        return logged.lines().map(line -> line.replaceFirst("^=+", "").strip());
    }
}
