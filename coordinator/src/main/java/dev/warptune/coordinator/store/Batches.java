package dev.warptune.coordinator.store;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Writes many entries in their order, a few megabytes at a time. */
final class Batches implements Consumer<Database.Entry> {
    private static final int BYTES_IN_A_WRITE = 8 << 20;

    private final Database database;
    private final List<Database.Entry> batch = new ArrayList<>();
    private long bytes;

    Batches(Database database) {
        this.database = database;
    }

    @Override
    public void accept(Database.Entry entry) {
        batch.add(entry);
        bytes += entry.value.length;
        if (bytes >= BYTES_IN_A_WRITE) {
            flush();
        }
    }

    void flush() {
        if (!batch.isEmpty()) {
            database.write(batch);
        }
        batch.clear();
        bytes = 0;
    }
}
