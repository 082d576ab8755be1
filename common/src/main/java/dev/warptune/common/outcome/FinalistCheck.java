package dev.warptune.common.outcome;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.warptune.common.Internal;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a variant must pass, besides giving the right outputs while it is timed, before it is handed out. */
@Internal
public enum FinalistCheck {
    /** Its outputs are right for random inputs that it has not seen. */
    FRESH_INPUTS,
    /** Its outputs do not depend on what lies around its arrays, and it touches no unmapped page beside them. */
    STRAY_READS,
    /** compute-sanitizer's memcheck. */
    MEMORY,
    /** compute-sanitizer's racecheck, which watches shared memory. */
    RACES,
    /** compute-sanitizer's synccheck. */
    BARRIERS,
    /** It is right at {@code verify.also_at}, and at awkward sizes near its own. */
    OTHER_SIZES,
    /** It does not depend on an output's initial contents, unless the reference does too. */
    INITIAL_CONTENTS;

    /** The checks that compute-sanitizer makes. */
    public static List<FinalistCheck> sanitized() {
        return List.of(MEMORY, RACES, BARRIERS);
    }

    /** Whether the failure is the {@link #rejection} of some check. */
    public static boolean caused(Outcome.Failed failure) {
        return Stream.of(values()).anyMatch(check -> failure.message().startsWith(check.prefix()));
    }

    public Outcome.Failed rejection(String why) {
        return new Outcome.Failed(Status.WRONG_RESULT, Outcome.Phase.RUN, prefix() + why);
    }

    private String prefix() {
        return "the " + this + " check: ";
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
