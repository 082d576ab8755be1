package dev.warptune.cli.gate;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.campaign.Instance;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.campaign.Submission;
import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.config.Config;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.content.Hash;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Variant;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A gate file, checked and rebuilt.
 *
 * @param blobs the files of the saved campaign and of today's
 */
public record SavedCampaign(String name, Blobs blobs, List<Winner> winners) {
    public record Winner(String device, String arch, Instance instance, Variant variant) {}

    /** @param today supplies the arrays that were too large to save */
    public static SavedCampaign read(Path path, LocalCampaign today) {
        GateFile file = GateFile.read(path);
        Map<Hash, byte[]> held = new HashMap<>();
        SortedMap<String, Hash> hashes = new TreeMap<>();
        file.files().forEach((name, saved) -> {
            hashes.put(name, saved.sha256());
            try {
                saved.content().ifPresent(bytes -> held.put(saved.sha256(), bytes));
            } catch (IllegalArgumentException e) {
                throw GateFile.damaged(path, "in the saved " + name + ", " + e.getMessage());
            }
            if (!held.containsKey(saved.sha256())
                    && !today.campaign().submission().files().containsValue(saved.sha256())) {
                throw Problem.noAnswer(name + " has changed or is no longer used, and it was too large to save in "
                        + path + ", so nothing can be compared. If that is intended, run the gate with --write.");
            }
        });
        Blobs blobs = hash -> {
            byte[] bytes = held.get(hash);
            return bytes == null ? today.blobs().open(hash) : new ByteArrayInputStream(bytes);
        };
        Campaign campaign;
        try {
            campaign = Campaign.of(new Submission(file.campaign(), hashes, file.sizes()), blobs);
        } catch (Problem mistake) {
            throw GateFile.damaged(path, mistake.getMessage());
        }
        if (file.winners().isEmpty()) {
            throw GateFile.damaged(path, "it has no winners");
        }
        List<Winner> winners = file.winners().stream()
                .map(winner -> rebuilt(winner, campaign)
                        .orElseThrow(() -> GateFile.damaged(
                                path,
                                "the winner " + winner.config() + " at the size {" + winner.size()
                                        + "} is no variant of the saved campaign")))
                .toList();
        return new SavedCampaign(campaign.name(), blobs, winners);
    }

    static Optional<Instance> instance(Campaign campaign, Config size) {
        return campaign.instances().stream()
                .filter(instance -> instance.size().equals(size))
                .findFirst();
    }

    /** Empty if the campaign has no such variant, or cannot launch it. */
    static Optional<Variant> variant(Instance instance, Config config) {
        OptionalLong index = instance.space().indexOf(config);
        try {
            return index.isEmpty() ? Optional.empty() : Optional.of(instance.variant(index.getAsLong()));
        } catch (UnlaunchableException e) {
            return Optional.empty();
        }
    }

    List<Config> sizes() {
        return winners.stream()
                .map(winner -> winner.instance().size())
                .distinct()
                .toList();
    }

    /** The saved winner of the same device model, or else of the same architecture, or else of any device. */
    Optional<Winner> winner(DeviceKind kind, Config size) {
        return winners.stream()
                .filter(winner -> winner.instance().size().equals(size))
                .min(Comparator.comparingInt(winner -> winner.device().equals(kind.device())
                        ? 0
                        : winner.arch().equals(kind.arch()) ? 1 : 2));
    }

    private static Optional<Winner> rebuilt(GateFile.Winner winner, Campaign campaign) {
        return instance(campaign, winner.size())
                .flatMap(instance -> variant(instance, winner.config())
                        .map(variant -> new Winner(winner.device(), winner.arch(), instance, variant)));
    }
}
