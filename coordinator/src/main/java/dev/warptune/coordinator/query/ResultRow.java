package dev.warptune.coordinator.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.campaign.Instance;
import dev.warptune.common.config.Config;
import dev.warptune.common.outcome.Conditions;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Resources;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.statistics.Estimate;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.query.results.CurrentResults;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * @param timeUs null unless it passed
 * @param message null if it passed
 * @param finalist whether the time is from the final round
 * @param card the host and device that measured it
 */
public record ResultRow(
        String device,
        String arch,
        Config size,
        Config config,
        Status status,
        @Nullable Double timeUs,
        @Nullable String message,
        boolean finalist,
        boolean replayed,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String importedFrom,
        String card,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double energyUj,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Resources resources,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Conditions conditions,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Map<String, Double> metrics) {
    /** For a campaign without metrics. */
    public ResultRow(
            String device,
            String arch,
            Config size,
            Config config,
            Status status,
            @Nullable Double timeUs,
            @Nullable String message,
            boolean finalist,
            boolean replayed,
            @Nullable String importedFrom,
            String card,
            @Nullable Double energyUj,
            @Nullable Resources resources,
            @Nullable Conditions conditions) {
        this(
                device,
                arch,
                size,
                config,
                status,
                timeUs,
                message,
                finalist,
                replayed,
                importedFrom,
                card,
                energyUj,
                resources,
                conditions,
                null);
    }

    /** @param measuring the campaign at this size, if it has metrics */
    static ResultRow of(CurrentResults.Entry entry, Result result, @Nullable Instance measuring) {
        Double timeUs = result.timeUs();
        TargetRecord target = entry.target();
        Outcome.Passed passed = result.outcome() instanceof Outcome.Passed pass ? pass : null;
        return new ResultRow(
                target.kind().device(),
                target.kind().arch(),
                target.size(),
                result.config(),
                result.outcome().status(),
                timeUs,
                result.outcome() instanceof Outcome.Failed failed ? failed.message() : null,
                result.finalUs() != null,
                target.kind().replayed(),
                entry.campaign().importedFrom(),
                result.card(),
                passed == null || passed.energyUj().isEmpty() ? null : Estimate.location(passed.energyUj()),
                passed == null ? null : passed.resources(),
                passed == null ? null : passed.conditions(),
                measuring == null || timeUs == null ? null : measuring.metrics(result.config(), timeUs / 1e6));
    }
}
