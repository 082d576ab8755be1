package dev.warptune.coordinator.store;

import dev.warptune.common.Internal;
import dev.warptune.common.content.Hash;
import dev.warptune.common.outcome.MachineCode;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.Remembered;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.TargetId;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The part of {@link Store} that the engine uses. The simulation has one in memory, as RocksDB is too slow for it. */
@Internal
public interface Storage {
    List<CampaignRecord> campaigns();

    Optional<CampaignRecord> campaign(String id);

    void results(TargetId target, Consumer<Result> results);

    Optional<Remembered> recall(Hash key);

    Transaction change();

    @Internal
    interface Transaction {
        Transaction save(CampaignRecord campaign);

        Transaction keep(TargetId target, Result result);

        Transaction keep(MachineCode code);

        Transaction remember(Hash key, Remembered outcome);

        void commit();
    }
}
