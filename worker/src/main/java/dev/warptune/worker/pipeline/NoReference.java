package dev.warptune.worker.pipeline;

import dev.warptune.common.outcome.Outcome;

/** There is no right answer to compare with. */
public final class NoReference extends Exception {
    private final transient Outcome.Failed failure;

    NoReference(Outcome.Failed failure) {
        super(failure.message());
        this.failure = failure;
    }

    public Outcome.Failed failure() {
        return failure;
    }
}
