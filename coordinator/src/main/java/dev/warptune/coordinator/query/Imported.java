package dev.warptune.coordinator.query;

import dev.warptune.coordinator.exchange.Archive;
import dev.warptune.coordinator.exchange.Imports;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.store.Store;
import java.time.Instant;
import java.util.Optional;

/** @param added false when the store had these very results under this name already */
public record Imported(boolean added, CampaignStatus campaign) {
    /** @param file the name that the results will be known to have come from */
    public static Imported into(Store store, Archive archive, String file) {
        String id = Imports.id(archive);
        Optional<CampaignRecord> present = store.campaign(id);
        return new Imported(
                present.isEmpty(),
                CampaignStatus.of(present.orElseGet(
                        () -> Imports.add(store, id, archive, Imports.origin(archive, file, Instant.now())))));
    }
}
