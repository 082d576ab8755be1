package dev.warptune.coordinator.query;

import dev.warptune.common.config.Config;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.TargetId;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.history.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What is current for one device at one size: the newest run there, and before it those of the very same files on the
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

    /** The newest confirmed answer, unless an older run, with a larger budget say, found a clearly faster one. */
    Optional<Best> best() {
        Best best = null;
        for (Entry entry : entries) {
            Verdict verdict = entry.target().verdict();
            if (verdict != null && (best == null || improves(entry, verdict, best))) {
                best = Best.of(entry, verdict);
            }
        }
        return Optional.ofNullable(best);
    }

    private static boolean improves(Entry older, Verdict verdict, Best newer) {
        boolean faster = older.campaign().forTime()
                && verdict.best().intervalUs().get(1) < newer.intervalUs().get(0);
        return verdict.confirmed()
                && (!newer.confirmed() || (faster && !verdict.best().config().equals(newer.config())));
    }

    private static boolean sameQuestion(Entry older, Entry newer) {
        return older.target().kind().equals(newer.target().kind())
                && older.campaign()
                        .request()
                        .submission()
                        .files()
                        .equals(newer.campaign().request().submission().files());
    }
}
