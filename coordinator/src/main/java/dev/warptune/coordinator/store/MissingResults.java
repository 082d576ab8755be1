package dev.warptune.coordinator.store;

import dev.warptune.common.outcome.Status;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.State;
import dev.warptune.coordinator.history.TargetRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Counts a target's surviving results, and compares the counts with the target's record. */
final class MissingResults implements Consumer<Result> {
    /** Stored with the campaign, and read again by {@link #marks}. */
    private static final String WARNING = "some of its results were lost when the store was damaged";

    private final TargetRecord recorded;
    private final boolean imported;
    private final Map<Status, Long> counts = new EnumMap<>(Status.class);
    private long reused;
    private boolean anyFinalist;

    MissingResults(TargetRecord recorded, boolean imported) {
        this.recorded = recorded;
        this.imported = imported;
        Arrays.stream(Status.values()).forEach(status -> counts.put(status, 0L));
    }

    /** Whether a repair found results of the campaign lost, and it has not been run again since. */
    static boolean marks(CampaignRecord campaign) {
        return campaign.state() == State.CANCELLED
                && campaign.targets().stream()
                        .anyMatch(target -> target.stage() != TargetRecord.Stage.DONE
                                && target.warnings().contains(WARNING));
    }

    @Override
    public void accept(Result result) {
        counts.merge(result.outcome().status(), 1L, Long::sum);
        reused += result.reused() ? 1 : 0;
        anyFinalist |= result.finalUs() != null;
    }

    long left() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Equal totals are not enough: a lost final round brings back the pass of a variant that it rejected. */
    boolean any() {
        boolean confirmed = recorded.verdict() != null && recorded.verdict().confirmed();
        return (confirmed && !imported && !anyFinalist)
                || recorded.progress().counts().entrySet().stream()
                        .anyMatch(count -> counts.getOrDefault(count.getKey(), 0L) < count.getValue());
    }

    /** The corrected record. If results were lost, it has no winner until a new run has measured them again. */
    TargetRecord record() {
        if (!any()) {
            return recorded;
        }
        TargetRecord.Progress before = recorded.progress();
        List<TargetRecord.Failure> failures = before.failures().stream()
                .filter(failure -> counts.getOrDefault(failure.status(), 0L) > 0)
                .toList();
        List<String> warnings = new ArrayList<>(List.of(WARNING));
        recorded.warnings().stream().filter(other -> !other.equals(WARNING)).forEach(warnings::add);
        return new TargetRecord(
                recorded.kind(),
                recorded.instance(),
                recorded.size(),
                TargetRecord.Stage.SCREENING,
                new TargetRecord.Progress(before.planned(), counts, reused, failures),
                // Refund the time spent on the lost results, or a used-up time budget would leave them unmeasured.
                recorded.spent().multipliedBy(left()).dividedBy(Math.max(1, before.done())),
                null,
                warnings,
                null,
                recorded.warmFrom());
    }
}
