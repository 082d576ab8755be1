package dev.warptune.worker.compile;

/** In order of precedence. */
public enum Urgency {
    /** A device waits for it, or its time will be the one reported: it is compiled first, and by itself. */
    ALONE,
    NOW,
    AHEAD
}
