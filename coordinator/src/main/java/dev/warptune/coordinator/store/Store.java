package dev.warptune.coordinator.store;

import dev.warptune.common.content.Hash;
import dev.warptune.common.json.Json;
import dev.warptune.common.outcome.MachineCode;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.Remembered;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.TargetId;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Campaigns, their results, outcomes by key, machine code, and the files that campaigns need. Safe for several threads. */
public final class Store implements AutoCloseable {
    private final Database database;
    private final BlobStore blobs;

    private Store(Database database) {
        this.database = database;
        blobs = new BlobStore(database);
    }

    /** For the process that has claimed the folder. */
    public static Store open(DataFolder data) {
        return new Store(new Database(data.store(), true));
    }

    /** As it is now, even while another process writes to it. Empty if nothing was ever stored. */
    public static Optional<Store> read(DataFolder data) {
        Format.check(data.store());
        return Files.exists(data.store().resolve("CURRENT"))
                ? Optional.of(new Store(new Database(data.store(), false)))
                : Optional.empty();
    }

    public BlobStore blobs() {
        return blobs;
    }

    public Backup backup() {
        return new Backup(database);
    }

    /** The oldest first. */
    public List<CampaignRecord> campaigns() {
        List<CampaignRecord> campaigns = new ArrayList<>();
        database.scan(Keys.campaign(""), entry -> campaigns.add(Json.read(entry.value, CampaignRecord.class)));
        campaigns.sort(Comparator.comparing(CampaignRecord::created));
        return campaigns;
    }

    public Optional<CampaignRecord> campaign(String id) {
        return database.get(Keys.campaign(id)).map(json -> Json.read(json, CampaignRecord.class));
    }

    /** In the order of the space. */
    public void results(TargetId target, Consumer<Result> results) {
        database.scan(Keys.results(target), entry -> results.accept(Json.read(entry.value, Result.class)));
    }

    public Optional<Remembered> recall(Hash key) {
        return database.get(Keys.outcome(key)).map(json -> Json.read(json, Remembered.class));
    }

    public Optional<MachineCode> machineCode(Hash code) {
        return database.get(Keys.machineCode(code)).map(json -> Json.read(json, MachineCode.class));
    }

    public Changes change() {
        return new Changes();
    }

    @Override
    public void close() {
        database.close();
    }

    /** Writes that take place together or not at all. */
    public final class Changes {
        private final List<Database.Entry> entries = new ArrayList<>();

        private Changes() {}

        public Changes save(CampaignRecord campaign) {
            return put(Keys.campaign(campaign.id()), campaign);
        }

        public Changes keep(TargetId target, Result result) {
            return put(Keys.result(target, result.index()), result);
        }

        public Changes keep(MachineCode code) {
            return put(Keys.machineCode(code.hash()), code);
        }

        public Changes remember(Hash key, Remembered outcome) {
            return put(Keys.outcome(key), outcome);
        }

        /** Returns once they are on the disk. */
        public void commit() {
            if (!entries.isEmpty()) {
                database.write(entries);
            }
        }

        private Changes put(byte[] key, Object value) {
            entries.add(new Database.Entry(key, Json.write(value)));
            return this;
        }
    }
}
