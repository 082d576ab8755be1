package dev.warptune.coordinator.store;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Copies every entry that can still be read from a damaged store's files, trusting none of its lists. RocksDB's own
 * repairer would not do: the Java binding lacks it, it leaves blob files out of the MANIFEST that it writes, and it
 * changes the files in place.
 */
final class Salvage {
    private final StoreFiles files;
    private final Database copy;
    private final Batches batches;
    private final Map<Long, Path> blobFiles = new HashMap<>();
    private final Set<String> losses = new LinkedHashSet<>();

    private Salvage(StoreFiles files, Database copy) {
        this.files = files;
        this.copy = copy;
        batches = new Batches(copy);
        files.blobFiles().forEach(file -> blobFiles.put(StoreFiles.number(file), file));
    }

    /** Returns a description of what could not be read. Copies oldest first, so that newer entries replace older. */
    static List<String> copy(StoreFiles files, Database copy) {
        Salvage salvage = new Salvage(files, copy);
        salvage.tables();
        files.logs().forEach(salvage::log);
        salvage.batches.flush();
        salvage.largeValuesOfLostTables();
        return List.copyOf(salvage.losses);
    }

    private void tables() {
        Map<Path, Long> oldestWrites = new HashMap<>();
        for (Path file : files.tables()) {
            TableFile.open(file)
                    .ifPresentOrElse(
                            opened -> {
                                try (TableFile table = opened) {
                                    oldestWrites.put(file, table.oldestWrite());
                                }
                            },
                            () -> lost("all of", file));
        }
        // Sort by time, not file number: a compacted table can have a higher number than tables with newer entries.
        oldestWrites.keySet().stream()
                .sorted(Comparator.<Path, Long>comparing(oldestWrites::get).thenComparingLong(StoreFiles::number))
                .forEach(this::table);
    }

    private void table(Path file) {
        try (TableFile table = TableFile.open(file).orElseThrow()) {
            boolean whole = table.scan(entry -> BlobFile.Pointer.in(entry.value)
                    .map(pointer -> largeValue(entry.key, pointer))
                    .orElse(Optional.of(entry))
                    .ifPresent(batches));
            if (!whole) {
                lost("part of", file);
            }
        }
    }

    private Optional<Database.Entry> largeValue(byte[] key, BlobFile.Pointer pointer) {
        Path file = blobFiles.get(pointer.fileNumber());
        if (file == null) {
            lost("all of", Path.of("%06d.blob".formatted(pointer.fileNumber())));
            return Optional.empty();
        }
        Optional<Database.Entry> entry;
        try (BlobFile blobs = new BlobFile(file)) {
            entry = blobs.entry(key, pointer);
        } catch (IOException unreadable) {
            entry = Optional.empty();
        }
        if (entry.isEmpty()) {
            lost("part of", file);
        }
        return entry;
    }

    private void log(Path file) {
        try {
            if (WriteAheadLog.read(file, write -> write.entries().forEach(batches)) > 0) {
                lost("part of", file);
            }
        } catch (IOException unreadable) {
            lost("all of", file);
        }
    }

    private void largeValuesOfLostTables() {
        List<Path> newestFirst = new ArrayList<>(files.blobFiles());
        Collections.reverse(newestFirst);
        for (Path file : newestFirst) {
            try (BlobFile blobs = new BlobFile(file)) {
                blobs.scan(entry -> {
                    if (copy.get(entry.key).isEmpty()) {
                        batches.accept(entry);
                    }
                });
            } catch (IOException unreadable) {
                lost("part of", file);
            }
            batches.flush();
        }
    }

    private void lost(String howMuch, Path file) {
        losses.add(howMuch + " " + Damage.described(file.getFileName().toString()));
    }
}
