package dev.warptune.coordinator.core;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.campaign.Instance;
import dev.warptune.common.outcome.FinalistCheck;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.OutsideCause;
import dev.warptune.common.workload.Workload;
import dev.warptune.coordinator.history.TargetRecord;

/** Describes the failure of a baseline or a reference, and names the line of the campaign file to look at. */
public record Blame(Campaign campaign, Instance instance) {
    public TargetRecord.Stop reference(Outcome.Failed failure) {
        return baselineIsReference() ? baseline(failure) : stop("verify", "the reference", failure);
    }

    public TargetRecord.Stop baseline(Outcome.Failed failure) {
        String key = failure.phase() == Outcome.Phase.COMPILE ? "kernel" : "baseline";
        return stop(key, "the baseline " + instance.space().config(instance.baseline()), failure);
    }

    /**
     * Whether the baseline's failure stops the target. It does not if only a finalist's check rejected the baseline.
     * Nor does it if the baseline failed at run time, is not named by the campaign, and is not the reference.
     */
    public boolean fatal(Outcome.Failed ofBaseline) {
        return !FinalistCheck.caused(ofBaseline)
                && (ofBaseline.phase() != Outcome.Phase.RUN || campaign.has("baseline") || baselineIsReference());
    }

    public TargetRecord.Stop unsanitized(String why) {
        return new TargetRecord.Stop(
                campaign.place("verify") + ": sanitize is true, but " + why
                        + ". The times are stored, so the same command goes on from here",
                false);
    }

    public TargetRecord.Stop unchecked(String why) {
        return new TargetRecord.Stop(
                campaign.place("verify") + ": the checks that it asks for could not be made: " + why, false);
    }

    private boolean baselineIsReference() {
        Workload.Reference reference = instance.workload().reference();
        return reference != null
                && reference.kernel().equals(instance.workload().kernel());
    }

    private TargetRecord.Stop stop(String key, String what, Outcome.Failed failure) {
        String message = switch (failure.phase()) {
            case ARGUMENTS -> campaign.placeOfCall(failure.message()) + ": ";
            case CONSTANTS -> campaign.place("constants") + ": ";
            case COMPILE -> campaign.place(key) + ": " + what + " does not compile:\n";
            case RUN -> campaign.place(key) + ": " + what + " failed (" + failure.status() + "): ";
        };
        return new TargetRecord.Stop(
                message + failure.message(), failure.phase() != Outcome.Phase.RUN && !OutsideCause.explains(failure));
    }
}
