package dev.warptune.coordinator.history;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

public enum State {
    RUNNING,
    FINISHED,
    CANCELLED,
    FAILED;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
