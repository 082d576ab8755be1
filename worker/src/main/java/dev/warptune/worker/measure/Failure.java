package dev.warptune.worker.measure;

import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;

/** A failure of the current variant. */
public final class Failure extends Exception {
    private final Status status;
    private final boolean spoilsProcess;

    private Failure(Status status, String message, boolean spoilsProcess) {
        super(message, null, false, false);
        this.status = status;
        this.spoilsProcess = spoilsProcess;
    }

    /** The next variant can run as if nothing had happened. */
    public static Failure contained(Status status, String message) {
        return new Failure(status, message, false);
    }

    /** A failure after which no measurement in this process can be trusted. */
    public static Failure spoiling(Status status, String message) {
        return new Failure(status, message, true);
    }

    boolean spoilsProcess() {
        return spoilsProcess;
    }

    Outcome.Failed outcome() {
        return new Outcome.Failed(status, Outcome.Phase.RUN, String.valueOf(getMessage()));
    }
}
