package dev.warptune.coordinator.store;

import dev.warptune.common.content.Hash;
import dev.warptune.common.json.Json;
import dev.warptune.common.outcome.MachineCode;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.Remembered;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.TargetId;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Campaigns, their results, outcomes by key, machine code, and the files that campaigns need. Safe for several threads. */
public final class Store implements Storage, AutoCloseable {
    private static final int BATCH = 2048;

    private final Database database;
    private final BlobStore blobs;
    private final Catalogue catalogue;
    private final Recent<TargetId, Costs> times = new Recent<>(1024);

    private Store(Database database) {
        this.database = database;
        blobs = new BlobStore(database);
        catalogue = new Catalogue(database);
    }

    /** For the process that has claimed the folder. */
    public static Store open(DataFolder data) {
        return new Store(Database.open(data.store()));
    }

    /** Opens a read-only snapshot, even while another process writes. Empty if nothing was ever stored. */
    public static Optional<Store> read(DataFolder data) {
        return Database.read(data.store()).map(Store::new);
    }

    /** Reads the whole store, whereas opening it detects only missing or truncated files. Changes nothing. */
    public static Optional<Damage> examine(DataFolder data) {
        try {
            Database.read(data.store()).ifPresent(opened -> {
                try (Database database = opened) {
                    database.verify();
                }
            });
            return Optional.empty();
        } catch (Problem problem) {
            return Optional.of(Damage.behind(problem).orElseThrow(() -> problem));
        }
    }

    public BlobStore blobs() {
        return blobs;
    }

    public Backup backup() {
        return new Backup(database, () -> {
            catalogue.reset();
            times.clear();
        });
    }

    /** The oldest first. */
    @Override
    public List<CampaignRecord> campaigns() {
        return catalogue.all();
    }

    /** The runs and imports with this name, the oldest first. */
    public List<CampaignRecord> campaigns(String name) {
        return catalogue.named(name);
    }

    /** The campaigns' names, in alphabetical order. */
    public List<String> names() {
        return catalogue.names();
    }

    @Override
    public Optional<CampaignRecord> campaign(String id) {
        return database.get(Keys.campaign(id)).map(json -> Json.read(json, CampaignRecord.class));
    }

    /** In the order of the space. */
    @Override
    public void results(TargetId target, Consumer<Result> results) {
        each(target, json -> Json.read(json, Result.class), results);
    }

    /** In the order of the space. */
    public void glances(TargetId target, Consumer<Glance> glances) {
        each(target, Glance::at, glances);
    }

    /** Parses on all processors, and calls {@code reader} on the caller's thread. */
    private <T> void each(TargetId target, Function<byte[], T> parser, Consumer<T> reader) {
        List<byte[]> batch = new ArrayList<>();
        Runnable parse = () -> {
            (batch.size() == BATCH ? batch.parallelStream() : batch.stream())
                    .map(parser)
                    .toList()
                    .forEach(reader);
            batch.clear();
        };
        database.scan(Keys.results(target), entry -> {
            batch.add(entry.value);
            if (batch.size() == BATCH) {
                parse.run();
            }
        });
        parse.run();
    }

    public Optional<Result> result(TargetId target, long index) {
        return database.get(Keys.result(target, index)).map(json -> Json.read(json, Result.class));
    }

    /** @param results the least number of results expected. If fewer times are stored, the results are read. */
    public Costs times(TargetId target, long results) {
        return times.get(target, () -> {
            List<byte[]> chunks = new ArrayList<>();
            database.scan(Keys.times(target), entry -> chunks.add(entry.value));
            Costs stored = new Costs(chunks);
            return stored.size() >= results ? stored : costs(target, Result::timeUs);
        });
    }

    /** @param cost null for a result that has none */
    public Costs costs(TargetId target, Function<Result, @Nullable Double> cost) {
        List<byte[]> rows = new ArrayList<>();
        results(target, result -> rows.add(Costs.row(result, cost.apply(result))));
        return new Costs(rows);
    }

    @Override
    public Optional<Remembered> recall(Hash key) {
        return database.get(Keys.outcome(key)).map(json -> Json.read(json, Remembered.class));
    }

    public Optional<MachineCode> machineCode(Hash code) {
        return database.get(Keys.machineCode(code)).map(json -> Json.read(json, MachineCode.class));
    }

    @Override
    public Changes change() {
        return new Changes();
    }

    @Override
    public void close() {
        database.close();
    }

    public final class Changes implements Transaction {
        private final List<Database.Entry> entries = new ArrayList<>();

        private final List<CampaignRecord> saved = new ArrayList<>();
        private final Map<TargetId, ByteArrayOutputStream> rows = new HashMap<>();

        private Changes() {}

        @Override
        public Changes save(CampaignRecord campaign) {
            saved.add(campaign);
            return put(Keys.campaign(campaign.id()), campaign);
        }

        @Override
        public Changes keep(TargetId target, Result result) {
            rows.computeIfAbsent(target, first -> new ByteArrayOutputStream())
                    .writeBytes(Costs.row(result, result.timeUs()));
            return put(Keys.result(target, result.index()), result);
        }

        @Override
        public Changes keep(MachineCode code) {
            return put(Keys.machineCode(code.hash()), code);
        }

        @Override
        public Changes remember(Hash key, Remembered outcome) {
            return put(Keys.outcome(key), outcome);
        }

        /** Returns once the changes are on the disk. */
        @Override
        public void commit() {
            if (!entries.isEmpty()) {
                rows.forEach((target, written) -> {
                    byte[] chunk = written.toByteArray();
                    entries.add(new Database.Entry(Keys.times(target, chunk), chunk));
                });
                database.write(entries);
                rows.keySet().forEach(times::forget);
                saved.forEach(catalogue::saved);
            }
        }

        private Changes put(byte[] key, Object value) {
            entries.add(new Database.Entry(key, Json.write(value)));
            return this;
        }
    }
}
