package dev.warptune.common.outcome;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A reason for a failure that lies with the machine, as a compiler or a lost process gives it. Workers try such a
 * failure again, and no campaign reuses one.
 *
 * @param line the line that gives it
 */
public record OutsideCause(Kind kind, String line) {
    public enum Kind {
        FULL_DISK("No space left on device|Disk quota exceeded|File too large|File size limit exceeded|signal 25\\b"),
        OUT_OF_MEMORY("(?i:out.of.memory|memory exhausted|cannot allocate memory|memory allocation fail"
                + "|insufficient memory)|std::bad_alloc|OutOfMemoryError|Resource temporarily unavailable"),
        /** By SIGHUP, SIGINT, SIGKILL or SIGTERM, which no fault in a program raises. */
        KILLED("\\b(Hangup|Interrupt|Killed|Terminated)( signal terminated program| \\(program )"
                + "|(^|unable to execute command: )(Hangup|Killed|Terminated)$"
                + "|\\b(ended on|died due to|terminated with) signal (1|2|9|15)\\b");

        @SuppressWarnings("ImmutableEnumChecker") // A pattern is immutable.
        private final Pattern words;

        Kind(String words) {
            this.words = Pattern.compile(words);
        }
    }

    /**
     * A compiler's quotations of the source, which are indented, and its remarks on a line of it. They can hold any
     * words. A fatal error also names a line, but can be the machine's doing.
     */
    private static final Pattern ABOUT_THE_SOURCE = Pattern.compile(
            "^\\s|#error|#pragma|In function|undefined reference|(:\\d+|\\(\\d+\\)): (error|warning|note|remark)\\b");

    public static Optional<OutsideCause> in(String log) {
        for (Kind kind : Kind.values()) {
            Optional<String> line = log.lines()
                    .filter(kind.words.asPredicate())
                    .filter(ABOUT_THE_SOURCE.asPredicate().negate())
                    .findFirst();
            if (line.isPresent()) {
                return Optional.of(new OutsideCause(kind, line.get()));
            }
        }
        return Optional.empty();
    }

    /** What a variant does when it runs is its own doing, unless its process was killed. */
    public static boolean explains(Outcome.Failed failure) {
        if (failure.phase() == Outcome.Phase.COMPILE && failure.message().isBlank()) {
            // The first release stored no more than this when cc or nvcc itself was killed.
            return true;
        }
        return in(failure.message())
                .filter(cause -> failure.phase() == Outcome.Phase.COMPILE
                        || (failure.status() == Status.CRASHED && cause.kind() == Kind.KILLED))
                .isPresent();
    }
}
