package dev.warptune.coordinator.store;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileReader;
import org.rocksdb.SstFileReaderIterator;

/** Reads one of RocksDB's tables by itself, with no store around it. */
final class TableFile implements AutoCloseable {
    private final Options options = new Options();
    private final ReadOptions reading = new ReadOptions();
    private final SstFileReader reader = new SstFileReader(options);
    private long oldestWrite;

    private TableFile() {}

    /** Empty if its index, which is at its end, cannot be read. */
    static Optional<TableFile> open(Path file) {
        TableFile table = new TableFile();
        try {
            table.reader.open(file.toString());
            table.oldestWrite = table.reader.getTableProperties().getCreationTime();
            return Optional.of(table);
        } catch (RocksDBException unreadable) {
            table.close();
            return Optional.empty();
        }
    }

    /** When the oldest of its entries was first written, in seconds. Merging tables carries this time over. */
    long oldestWrite() {
        return oldestWrite;
    }

    /** Looks no further than the first {@code most} keys. */
    boolean anyKey(Predicate<byte[]> test, int most) {
        try (SstFileReaderIterator cursor = reader.newIterator(reading)) {
            cursor.seekToFirst();
            for (int seen = 0; seen < most && cursor.isValid(); seen++, cursor.next()) {
                if (test.test(cursor.key())) {
                    return true;
                }
            }
            return false;
        }
    }

    /**
     * Hands over the entries of every block that is sound, some perhaps twice.
     *
     * @return whether all blocks were sound
     */
    boolean scan(Consumer<Database.Entry> entries) {
        try (SstFileReaderIterator cursor = reader.newIterator(reading)) {
            byte[] last = {0};
            boolean whole = true;
            for (cursor.seekToFirst(); ; ) {
                for (; cursor.isValid(); cursor.next()) {
                    last = cursor.key();
                    entries.accept(new Database.Entry(last, cursor.value()));
                }
                if (!failed(cursor)) {
                    return whole;
                }
                whole = false;
                Optional<byte[]> beyond = seekBeyondFault(cursor, last);
                if (beyond.isEmpty()) {
                    cursor.seekToLast();
                }
                // The seek may have passed over sound entries, which lie between it and the fault.
                for (; cursor.isValid() && Arrays.compareUnsigned(cursor.key(), last) > 0; cursor.prev()) {
                    entries.accept(new Database.Entry(cursor.key(), cursor.value()));
                }
                if (beyond.isEmpty()) {
                    return false;
                }
                last = beyond.get();
                cursor.seek(last);
            }
        }
    }

    @Override
    public void close() {
        reader.close();
        reading.close();
        options.close();
    }

    /** A cursor cannot step over a bad block, so this seeks to ever more distant keys until one can be read. */
    private static Optional<byte[]> seekBeyondFault(SstFileReaderIterator cursor, byte[] last) {
        for (int place = last.length - 1; place >= 0; place--) {
            byte[] target = Arrays.copyOf(last, place + 1);
            while (++target[place] != 0) {
                cursor.seek(target);
                if (cursor.isValid()) {
                    return Optional.of(cursor.key());
                }
            }
        }
        return Optional.empty();
    }

    private static boolean failed(SstFileReaderIterator cursor) {
        try {
            cursor.status();
            return false;
        } catch (RocksDBException badBlock) {
            return true;
        }
    }
}
