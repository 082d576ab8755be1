package dev.warptune.coordinator.query;

import dev.warptune.common.config.Config;
import dev.warptune.common.content.Hash;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.history.Verdict;
import dev.warptune.coordinator.store.Store;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that stands for one device at one size, for a reader who goes through a campaign's targets one by one. */
public final class Dossier {
    private final Store store;
    private final Standing standing;
    private final Supplier<Explanation> explanation;

    /**
     * @param key tells it from the campaign's other targets, and stays the same over later runs
     * @param revision changes whenever its results do
     * @param run the id of the one that found the winner, or else of the newest
     */
    public record Cover(
            String key,
            String revision,
            String run,
            String objective,
            String device,
            String arch,
            Config size,
            String driver,
            String compiler,
            boolean replayed,
            @Nullable String importedFrom,
            @Nullable Verdict verdict,
            List<String> warnings,
            TargetRecord.@Nullable Stop stop) {}

    Dossier(Store store, Standing standing, Supplier<Explanation> explanation) {
        this.store = store;
        this.standing = standing;
        this.explanation = explanation;
    }

    public String key() {
        DeviceKind kind = standing.newest().kind();
        return Hash.ofValues(kind.device(), kind.arch(), kind.replayed(), standing.imported(), standing.size())
                .brief();
    }

    /** For the devices whose results have the same size and origin. */
    public Comparison.Question peers() {
        List<String> size = standing.size().values().entrySet().stream()
                .map(entry -> entry.getKey() + "=" + entry.getValue())
                .toList();
        return new Comparison.Question(new Selection(null, null, size), Comparison.WITHIN_PERCENT, standing.source());
    }

    public Cover cover() {
        Optional<Standing.Answer> answer = standing.answer(store);
        Standing.Entry leading =
                answer.map(Standing.Answer::run).orElse(standing.entries().get(0));
        DeviceKind kind = leading.target().kind();
        List<String> progress = standing.entries().stream()
                .map(entry -> entry.id() + " " + entry.target().progress().done() + " "
                        + entry.target().stage())
                .toList();
        return new Cover(
                key(),
                Hash.ofValues(progress).brief(),
                leading.campaign().id(),
                leading.campaign().objective(),
                kind.device(),
                kind.arch(),
                standing.size(),
                kind.driver(),
                kind.compiler(),
                kind.replayed(),
                leading.campaign().importedFrom(),
                answer.map(Standing.Answer::verdict).orElse(null),
                leading.target().warnings(),
                standing.newest().stop());
    }

    public void results(Consumer<Result> results) {
        standing.results(store, (entry, result) -> results.accept(result));
    }

    public Explanation explanation() {
        return explanation.get();
    }
}
