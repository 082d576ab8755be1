package dev.warptune.coordinator.core;

import dev.warptune.common.content.Hash;
import dev.warptune.common.message.Job;
import dev.warptune.common.workload.Variant;

/** A variant that is ready to be measured, with the key under which its outcome is remembered. */
record Candidate(long index, Variant variant, Hash key) {
    Job.Entry entry() {
        return new Job.Entry(index, variant);
    }
}
