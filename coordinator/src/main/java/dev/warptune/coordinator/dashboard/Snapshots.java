package dev.warptune.coordinator.dashboard;

import dev.warptune.common.content.Hash;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.query.Queries;
import dev.warptune.coordinator.store.DataFolder;
import dev.warptune.coordinator.store.Recent;
import dev.warptune.coordinator.store.Store;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a store that other processes write to, without claiming the data folder. A reader sees the store as it was when
 * opened, so the store is reopened whenever its files change.
 */
public final class Snapshots implements AutoCloseable {
    private final DataFolder data;
    private final Recent<Hash, byte[]> memory = Views.newMemory();
    private @Nullable Snapshot newest;

    /** @param users a reference count: the queries in progress, plus one while this is the newest snapshot */
    private record Snapshot(List<String> files, Store store, AtomicInteger users) {
        void release() {
            if (users.decrementAndGet() == 0) {
                store.close();
            }
        }
    }

    public Snapshots(DataFolder data) {
        this.data = data;
    }

    public byte[] read(Function<Views, byte[]> question) {
        Snapshot snapshot = take();
        try {
            return question.apply(new Views(new Queries(snapshot.store()), status -> status.seenIn(data), memory));
        } finally {
            snapshot.release();
        }
    }

    @Override
    public synchronized void close() {
        Optional.ofNullable(newest).ifPresent(Snapshot::release);
        newest = null;
    }

    private synchronized Snapshot take() {
        List<String> files = files();
        if (newest == null || !newest.files().equals(files)) {
            close();
            newest = open(files);
        }
        newest.users().incrementAndGet();
        return newest;
    }

    private Snapshot open(List<String> files) {
        Store store =
                Store.read(data).orElseThrow(() -> Problem.noAnswer("nothing is stored in " + data.root() + " yet"));
        return new Snapshot(files, store, new AtomicInteger(1));
    }

    /** The files' names and lengths, which show any change: RocksDB only adds, appends to and deletes files. */
    private List<String> files() {
        return Stream.ofNullable(data.store().toFile().listFiles())
                .flatMap(Arrays::stream)
                .map(file -> file.getName() + " " + file.length())
                .sorted()
                .toList();
    }
}
