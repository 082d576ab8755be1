package dev.warptune.coordinator.dashboard;

import dev.warptune.common.config.Config;
import dev.warptune.common.outcome.Status;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.State;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.query.CampaignStatus;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run without its ties and messages, kept small because the page polls every second or two. */
record RunLine(
        String id,
        String name,
        State state,
        Instant created,
        String objective,
        List<String> waiting,
        List<Target> targets) {
    record Target(
            String device,
            Config size,
            boolean replayed,
            @Nullable String importedFrom,
            TargetRecord.Stage stage,
            @Nullable Long planned,
            long done,
            long passed,
            @Nullable Double bestUs,
            @Nullable Double baselineUs) {}

    static RunLine of(CampaignStatus run) {
        List<Target> targets = run.targets().stream()
                .map(target -> new Target(
                        target.device(),
                        target.size(),
                        target.replayed(),
                        target.importedFrom(),
                        target.stage(),
                        target.planned(),
                        target.done(),
                        target.counts().getOrDefault(Status.PASSED, 0L),
                        timeOf(target.best()),
                        timeOf(target.baseline())))
                .toList();
        return new RunLine(run.id(), run.name(), run.state(), run.created(), run.objective(), run.waiting(), targets);
    }

    private static @Nullable Double timeOf(@Nullable Pick pick) {
        return pick == null ? null : pick.timeUs();
    }
}
