package dev.warptune.worker.compile;

/** In order of precedence. */
public enum Urgency {
    /** Everything else waits for this compile, so it is never bundled with others. */
    FIRST,
    NOW,
    AHEAD
}
