package dev.warptune.coordinator.exchange;

import dev.warptune.common.campaign.Submission;
import dev.warptune.common.content.Hash;
import dev.warptune.common.statistics.Estimate;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.Method;
import dev.warptune.coordinator.history.Origin;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.Request;
import dev.warptune.coordinator.history.State;
import dev.warptune.coordinator.history.TargetId;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.history.Verdict;
import dev.warptune.coordinator.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Puts an archive into the store, as a campaign that has ended. No run ever reuses its results. */
public final class Imports {
    private static final int RESULTS_IN_A_WRITE = 10_000;

    private Imports() {}

    /** The same for the same results under the same name, whatever their file is called and however it is packed. */
    public static String id(Archive archive) {
        List<Hash> parts = new ArrayList<>();
        archive.targets().forEach(target -> parts.add(Hash.ofValues(target)));
        return Hash.ofValues(archive.name(), archive.source(), archive.recorded(), parts)
                .brief();
    }

    /** The campaign's record is written last, so an import that is cut short shows nowhere. */
    public static CampaignRecord add(Store store, String id, Archive archive, Origin origin) {
        Store.Changes code = store.change();
        archive.machineCode().stream()
                .filter(each -> store.machineCode(each.hash()).isEmpty())
                .forEach(code::keep);
        code.commit();
        List<TargetRecord> targets = new ArrayList<>();
        for (Section section : archive.targets()) {
            keep(store, new TargetId(id, targets.size()), section.results());
            targets.add(new TargetRecord(
                    section.kind(),
                    0,
                    section.size(),
                    TargetRecord.Stage.DONE,
                    section.progress(),
                    Duration.ZERO,
                    section.verdict() == null ? leader(section) : section.verdict(),
                    section.warnings(),
                    section.stop()));
        }
        CampaignRecord record = new CampaignRecord(
                id,
                archive.name(),
                new Request(
                        new Submission(origin.file(), new TreeMap<>(), List.of()), null, null, null, false, List.of()),
                false,
                archive.source(),
                Hash.ofValues(id),
                origin.methods().values().stream()
                        .map(Method::objective)
                        .findFirst()
                        .orElse(Method.TIME),
                archive.recorded(),
                targets.stream().anyMatch(target -> target.stop() != null) ? State.FAILED : State.FINISHED,
                targets,
                List.of(),
                origin);
        store.change().save(record).commit();
        return record;
    }

    public static Origin origin(Archive archive, String file, Instant now) {
        Map<Integer, Method> methods = new TreeMap<>();
        for (int place = 0; place < archive.targets().size(); place++) {
            Method method = archive.targets().get(place).method();
            if (method != null) {
                methods.put(place, method);
            }
        }
        return new Origin(file, now, methods);
    }

    private static void keep(Store store, TargetId target, List<Row> rows) {
        for (int from = 0; from < rows.size(); from += RESULTS_IN_A_WRITE) {
            Store.Changes changes = store.change();
            for (int i = from; i < Math.min(rows.size(), from + RESULTS_IN_A_WRITE); i++) {
                changes.keep(target, rows.get(i).result(i));
            }
            changes.commit();
        }
    }

    /** For a file that names no winner: its fastest variant, unconfirmed. */
    private static @Nullable Verdict leader(Section section) {
        Verdict leader = null;
        for (Row row : section.results()) {
            Double time = row.timeUs();
            if (time != null && (leader == null || time < leader.best().timeUs())) {
                Pick pick = new Pick(
                        row.config(), time, List.of(time, time), Map.of(), null, row.resources(), row.conditions());
                leader = new Verdict(pick, Estimate.of(List.of(time)), List.of(), null, false, 0);
            }
        }
        return leader;
    }
}
