package dev.warptune.common.outcome;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

public enum Status {
    PASSED,
    WRONG_RESULT,
    COMPILE_ERROR,
    LAUNCH_ERROR,
    CRASHED,
    TIMED_OUT;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
