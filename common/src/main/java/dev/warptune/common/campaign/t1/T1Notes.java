package dev.warptune.common.campaign.t1;

import dev.warptune.common.campaign.Remarks;
import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.document.Mapping;
import dev.warptune.common.campaign.yaml.CampaignFile;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.problem.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Gathers the {@link Remarks} on one T1 file. */
final class T1Notes {
    private static final int MAX_NAMED = 100;

    private final List<String> caveats = new ArrayList<>();
    private final List<String> obstacles = new ArrayList<>();
    private final List<String> idle = new ArrayList<>();

    /** Each tuner adds fields of its own, so an unknown field gives a remark and not an error. */
    Mapping fields(Entry entry, String... known) {
        Map<String, Entry> written = entry.entries();
        CampaignFile.requireFew(entry);
        written.forEach((key, value) -> {
            if (!List.of(known).contains(key)) {
                Spelling.nearest(key, List.of(known))
                        .filter(near -> !saysNothing(value) && !written.containsKey(near))
                        .ifPresentOrElse(
                                near -> caveat(value, "this field is passed over; did you mean '" + near + "'?"),
                                () -> idle(value));
            }
        });
        return new Mapping(
                entry,
                Stream.concat(Stream.of(known), written.keySet().stream()).toList());
    }

    void idle(Entry field) {
        if (!saysNothing(field)) {
            idle.add(Entry.quote(field.label()));
        }
    }

    void caveat(Entry field, String text) {
        caveats.add(field.origin() + ": " + text);
    }

    void obstacle(Entry field, String cause) {
        obstacle(field.mistake(cause));
    }

    void obstacle(Problem problem) {
        obstacles.add(problem.getMessage());
    }

    boolean runnable() {
        return obstacles.isEmpty();
    }

    Remarks remarks(String file) {
        List<String> all = new ArrayList<>(few(caveats));
        if (!idle.isEmpty()) {
            all.add(file + ": these fields have no effect here: "
                    + String.join(", ", few(idle.stream().distinct().toList())));
        }
        return new Remarks(all, few(obstacles));
    }

    private static List<String> few(List<String> all) {
        return all.size() <= MAX_NAMED
                ? all
                : Stream.concat(all.stream().limit(MAX_NAMED), Stream.of("and " + (all.size() - MAX_NAMED) + " more"))
                        .toList();
    }

    private static boolean saysNothing(Entry field) {
        return field.isText()
                ? field.isBlank() || field.text().isEmpty()
                : field.isList() ? field.items().isEmpty() : field.entries().isEmpty();
    }
}
