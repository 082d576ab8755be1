package dev.warptune.coordinator.query;

import dev.warptune.common.config.Config;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.TargetId;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.history.Verdict;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What is current for one device at one size: the newest run there, and before it those of the same question on the
 * very same kind of device, back to the last {@code --fresh}.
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

    private record Place(String device, String arch, boolean replayed, Config size) {}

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
                            entry.target().size());
                    List<Entry> entries = places.computeIfAbsent(key, absent -> new ArrayList<>());
                    entries.removeIf(older -> run.request().fresh() || !sameQuestion(older, entry));
                    entries.add(0, entry);
                }
            }
        }
        return places.values().stream().map(Standing::new).toList();
    }

    TargetRecord newest() {
        return entries.get(0).target();
    }

    /**
     * The newest confirmed answer, unless an older run, with a larger budget say, found a clearly better one that no
     * later run has seen fail.
     *
     * @param failures gives the configs that failed in a run
     */
    Optional<Best> best(Function<Entry, Set<Config>> failures) {
        Best best = null;
        Verdict chosen = null;
        for (int age = 0; age < entries.size(); age++) {
            Verdict verdict = entries.get(age).target().verdict();
            if (verdict == null || (chosen != null && !improves(verdict, chosen))) {
                continue;
            }
            Set<Config> failedSince = new HashSet<>();
            entries.subList(0, age).forEach(later -> failedSince.addAll(failures.apply(later)));
            if (!failedSince.contains(verdict.best().config())) {
                chosen = verdict;
                best = Best.of(entries.get(age), verdict.without(failedSince));
            }
        }
        return Optional.ofNullable(best);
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
