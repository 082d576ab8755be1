package dev.warptune.coordinator.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.config.Config;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.history.Verdict;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The config to use.
 *
 * @param campaign the id of the run that found it
 * @param confirmed false while no final round has measured it again
 */
public record Best(
        Config config,
        double timeUs,
        List<Double> intervalUs,
        Map<String, Double> metrics,
        String device,
        String arch,
        Config size,
        String match,
        String campaign,
        boolean confirmed,
        boolean replayed,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String importedFrom,
        List<Pick> ties,
        List<String> warnings) {

    static Best of(Standing.Entry entry, Verdict verdict) {
        Pick pick = verdict.best();
        TargetRecord target = entry.target();
        return new Best(
                pick.config(),
                pick.timeUs(),
                pick.intervalUs(),
                pick.metrics(),
                target.kind().device(),
                target.kind().arch(),
                target.size(),
                "exact",
                entry.campaign().id(),
                verdict.confirmed(),
                target.kind().replayed(),
                entry.campaign().importedFrom(),
                verdict.ties(),
                target.warnings());
    }
}
