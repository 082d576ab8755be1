package dev.warptune.coordinator.advice;

import dev.warptune.coordinator.history.Verdict;
import java.util.Locale;
import java.util.stream.Stream;

final class TooShort {
    /** Starting and retiring even an empty grid takes a microsecond or two. */
    private static final double GPU_US = 5;

    /** Reading the clock takes tens of nanoseconds, and one cache miss a hundred. */
    private static final double CPU_US = 2;

    private TooShort() {}

    static Stream<String> warnings(Evidence evidence) {
        Evidence.Measured measured = evidence.measured();
        Verdict verdict = measured == null ? null : measured.verdict();
        if (measured == null || verdict == null) {
            return Stream.empty();
        }
        boolean gpu = measured.kind().backend().timesLaunches();
        if (verdict.best().timeUs() >= (gpu ? GPU_US : CPU_US)) {
            return Stream.empty();
        }
        return Stream.of(String.format(
                Locale.ROOT,
                "at %.2f us the kernel is too short to tell variants apart: much of that is the fixed cost of %s."
                        + " Use a larger size, unless this is the one that you run",
                verdict.best().timeUs(),
                gpu ? "a launch" : "a call and its timer"));
    }
}
