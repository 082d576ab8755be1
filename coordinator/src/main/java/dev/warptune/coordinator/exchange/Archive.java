package dev.warptune.coordinator.exchange;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.content.Hash;
import dev.warptune.common.outcome.MachineCode;
import dev.warptune.common.problem.Problem;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * A campaign's results, complete without the store or the campaign's files. Every format is read into this and written
 * from it. Its JSON is the format {@code json}, so every name here, and in the records within, must stay stable.
 *
 * @param warptuneExport the format's version
 * @param source as in {@link CampaignRecord}
 * @param recorded when its newest run began
 */
public record Archive(
        int warptuneExport,
        String name,
        Hash source,
        Instant recorded,
        List<Section> targets,
        List<MachineCode> machineCode) {
    public static final int VERSION = 1;

    public Archive {
        if (!Campaign.isName(Objects.requireNonNull(name, "name"))) {
            throw new IllegalArgumentException("'" + name + "' cannot name a campaign; " + Campaign.NAME_RULE);
        }
        Objects.requireNonNull(source, "source");
        Objects.requireNonNull(recorded, "recorded");
        targets = List.copyOf(Objects.requireNonNull(targets, "targets"));
        machineCode = List.copyOf(Objects.requireNonNullElse(machineCode, List.of()));
        if (targets.isEmpty()) {
            throw new IllegalArgumentException("it has no targets");
        }
        Set<List<Object>> seen = new HashSet<>();
        for (Section target : targets) {
            if (!seen.add(List.of(target.backend(), target.device(), target.arch(), target.size()))) {
                throw new IllegalArgumentException("it has " + target.device() + " " + target.size() + " twice");
            }
        }
    }

    /** @throws Problem when no campaign can have the name */
    public Archive named(String other) {
        try {
            return new Archive(warptuneExport, other, source, recorded, targets, machineCode);
        } catch (IllegalArgumentException e) {
            throw Problem.badInput(Problem.rootCause(e));
        }
    }
}
