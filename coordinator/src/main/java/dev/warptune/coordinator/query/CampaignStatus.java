package dev.warptune.coordinator.query;

import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.State;
import dev.warptune.coordinator.store.DataFolder;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** @param waiting what keeps a running campaign from going on */
public record CampaignStatus(
        String id,
        String name,
        State state,
        Instant created,
        String objective,
        List<String> waiting,
        List<TargetStatus> targets) {

    public static CampaignStatus of(CampaignRecord record) {
        return new CampaignStatus(
                record.id(),
                record.name(),
                record.state(),
                record.created(),
                record.objective(),
                record.waiting(),
                record.targets().stream()
                        .map(target -> TargetStatus.of(target, record.importedFrom()))
                        .toList());
    }

    public long done() {
        return targets.stream().mapToLong(TargetStatus::done).sum();
    }

    /** The status for a reader of the data folder, who can detect that no process is running the campaign any more. */
    public CampaignStatus seenIn(DataFolder data) {
        return state != State.RUNNING || data.claimed()
                ? this
                : alsoWaitingFor("its tune or serve, which has stopped, to be run again");
    }

    public CampaignStatus alsoWaitingFor(String what) {
        List<String> all = Stream.concat(waiting.stream(), Stream.of(what)).toList();
        return state == State.RUNNING ? new CampaignStatus(id, name, state, created, objective, all, targets) : this;
    }
}
