package dev.warptune.coordinator.query;

import dev.warptune.common.config.Config;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.TargetId;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.history.Verdict;
import dev.warptune.coordinator.store.Store;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * What is current for one device at one size: the newest run there, and before it those of the same question on the
 * very same kind of device, back to the last {@code --fresh}. An import stands alone, apart from what was measured here.
 *
 * @param entries the newest first
 */
record Standing(List<Entry> entries) {
    record Entry(CampaignRecord campaign, int place) {
        TargetRecord target() {
            return campaign.targets().get(place);
        }

        TargetId id() {
            return new TargetId(campaign.id(), place);
        }
    }

    private record Place(String device, String arch, boolean replayed, boolean imported, Config size) {}

    /** @param runs of one source, the oldest first */
    static List<Standing> of(List<CampaignRecord> runs) {
        Map<Place, List<Entry>> places = new LinkedHashMap<>();
        for (CampaignRecord run : runs) {
            for (int place = 0; place < run.targets().size(); place++) {
                Entry entry = new Entry(run, place);
                DeviceKind kind = entry.target().kind();
                if (entry.target().progress().done() > 0 || entry.target().stop() != null) {
                    Place key = new Place(
                            kind.device(),
                            kind.arch(),
                            kind.replayed(),
                            run.origin() != null,
                            entry.target().size());
                    List<Entry> entries = places.computeIfAbsent(key, absent -> new ArrayList<>());
                    entries.removeIf(
                            older -> run.request().fresh() || run.origin() != null || !sameQuestion(older, entry));
                    entries.add(0, entry);
                }
            }
        }
        return places.values().stream().map(Standing::new).toList();
    }

    TargetRecord newest() {
        return entries.get(0).target();
    }

    /** Lower comes first: what was measured here, then what was imported, then what was replayed. */
    int precedence() {
        return (newest().kind().replayed() ? 2 : 0) + (imported() ? 1 : 0);
    }

    boolean imported() {
        return entries.get(0).campaign().origin() != null;
    }

    /** Of several results for one variant, only the newest. */
    void results(Store store, BiConsumer<Entry, Result> results) {
        Set<Long> seen = new HashSet<>();
        for (Entry entry : entries) {
            store.results(entry.id(), result -> {
                if (entries.size() == 1 || seen.add(result.index())) {
                    results.accept(entry, result);
                }
            });
        }
    }

    /** @param run the one that found it */
    record Answer(Entry run, Verdict verdict) {}

    /**
     * The newest confirmed answer, unless an older run, with a larger budget say, found a clearly better one that no
     * later run has seen fail.
     */
    Optional<Answer> answer(Store store) {
        Answer chosen = null;
        for (int age = 0; age < entries.size(); age++) {
            Verdict verdict = entries.get(age).target().verdict();
            if (verdict == null || (chosen != null && !improves(verdict, chosen.verdict()))) {
                continue;
            }
            Set<Config> failedSince = new HashSet<>();
            entries.subList(0, age).forEach(later -> failedSince.addAll(failures(store, later)));
            if (!failedSince.contains(verdict.best().config())) {
                chosen = new Answer(entries.get(age), verdict.without(failedSince));
            }
        }
        return Optional.ofNullable(chosen);
    }

    private static Set<Config> failures(Store store, Entry run) {
        Set<Config> failed = new HashSet<>();
        if (!run.target().progress().failures().isEmpty()) {
            store.results(run.id(), result -> {
                if (result.outcome() instanceof Outcome.Failed) {
                    failed.add(result.config());
                }
            });
        }
        return failed;
    }

    private static boolean improves(Verdict older, Verdict newer) {
        boolean better = older.cost().high() < newer.cost().low()
                && !older.best().config().equals(newer.best().config());
        return older.confirmed() && (!newer.confirmed() || better);
    }

    private static boolean sameQuestion(Entry older, Entry newer) {
        return older.target().kind().equals(newer.target().kind())
                && older.campaign().question().equals(newer.campaign().question());
    }
}
