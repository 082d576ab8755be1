package dev.warptune.coordinator.core;

import dev.warptune.common.content.Hash;
import dev.warptune.common.outcome.MachineCode;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.Remembered;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.TargetId;
import dev.warptune.coordinator.store.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Keeps in memory what was committed. */
final class FakeStorage implements Storage {
    final Map<String, CampaignRecord> records = new LinkedHashMap<>();
    final Map<TargetId, SortedMap<Long, Result>> results = new HashMap<>();
    final Map<Hash, Remembered> remembered = new HashMap<>();

    /** How often a result was written for a variant that had one, the final round apart. */
    int overwrites;

    private final Runnable crashPoint;

    /** @param crashPoint runs just before and just after each commit that writes something, and may throw */
    FakeStorage(Runnable crashPoint) {
        this.crashPoint = crashPoint;
    }

    SortedMap<Long, Result> resultsOf(TargetId target) {
        return results.computeIfAbsent(target, none -> new TreeMap<>());
    }

    @Override
    public List<CampaignRecord> campaigns() {
        return List.copyOf(records.values());
    }

    @Override
    public Optional<CampaignRecord> campaign(String id) {
        return Optional.ofNullable(records.get(id));
    }

    @Override
    public void results(TargetId target, Consumer<Result> each) {
        List.copyOf(resultsOf(target).values()).forEach(each);
    }

    @Override
    public Optional<Remembered> recall(Hash key) {
        return Optional.ofNullable(remembered.get(key));
    }

    @Override
    public Transaction change() {
        return new PendingWrites();
    }

    private final class PendingWrites implements Transaction {
        private final List<Runnable> writes = new ArrayList<>();

        @Override
        public Transaction save(CampaignRecord campaign) {
            return add(() -> records.put(campaign.id(), campaign));
        }

        @Override
        public Transaction keep(TargetId target, Result result) {
            return add(() -> {
                Result before = resultsOf(target).put(result.index(), result);
                overwrites += before != null && result.finalUs() == null ? 1 : 0;
            });
        }

        /** The engine never reads machine code back. */
        @Override
        public Transaction keep(MachineCode code) {
            return this;
        }

        @Override
        public Transaction remember(Hash key, Remembered outcome) {
            return add(() -> remembered.put(key, outcome));
        }

        @Override
        public void commit() {
            if (!writes.isEmpty()) {
                crashPoint.run();
                writes.forEach(Runnable::run);
                crashPoint.run();
            }
        }

        private Transaction add(Runnable write) {
            writes.add(write);
            return this;
        }
    }
}
