package dev.warptune.coordinator.core;

import dev.warptune.common.content.Hash;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.Job;
import dev.warptune.common.outcome.MachineCode;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.Remembered;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.TargetId;
import dev.warptune.coordinator.history.TargetRecord;
import java.util.List;

/** The store writes among one event's effects are committed together, before the other effects. */
public sealed interface Effect {
    record Save(CampaignRecord campaign) implements Effect {}

    record Keep(TargetId target, Result result) implements Effect {}

    record KeepCode(MachineCode code) implements Effect {}

    record Remember(Hash key, Remembered outcome) implements Effect {}

    /** Look the keys up, and answer with {@link Event.Recalled}. */
    record Recall(long job, List<Hash> keys) implements Effect {}

    /** Answer with {@link Precedents#answer}. */
    record Consult(TargetId target, Plan plan, TargetRecord record) implements Effect {}

    /** The job may be lost on the way. */
    record Publish(DeviceKind kind, Job job) implements Effect {}
}
