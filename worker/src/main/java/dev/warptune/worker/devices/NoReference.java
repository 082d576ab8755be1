package dev.warptune.worker.devices;

import dev.warptune.common.outcome.Outcome;

/** There is no right answer to compare with. */
final class NoReference extends Exception {
    private final transient Outcome.Failed failure;

    NoReference(Outcome.Failed failure) {
        super(failure.message());
        this.failure = failure;
    }

    Outcome.Failed failure() {
        return failure;
    }
}
