package dev.warptune.worker.compile;

/** In order of precedence. */
public enum Urgency {
    /** Everything else waits for it, so it shares no translation unit. */
    FIRST,
    NOW,
    AHEAD
}
