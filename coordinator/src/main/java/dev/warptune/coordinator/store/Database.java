package dev.warptune.coordinator.store;

import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.FlushOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;
import org.slf4j.LoggerFactory;

/** RocksDB as bytes under keys. Every write is on the disk when it returns, and every failure is a {@link Problem}. */
final class Database implements AutoCloseable {
    /** A reader can find that the writer has just replaced the files that it set out to open. */
    private static final int TRIES_TO_READ = 10;

    private final Path folder;
    private final Options options;
    private final RocksDB db;
    private final boolean writable;
    private final ReadWriteLock inUse = new ReentrantReadWriteLock();
    private boolean closed;

    /** A key and its value. */
    static final class Entry {
        final byte[] key;
        final byte[] value;

        Entry(byte[] key, byte[] value) {
            this.key = key;
            this.value = value;
        }
    }

    @FunctionalInterface
    private interface Access<T> {
        T run() throws RocksDBException;
    }

    Database(Path folder, boolean writable) {
        this.folder = folder;
        this.writable = writable;
        try {
            if (writable) {
                Format.stamp(folder);
            }
            Format.check(folder);
            RocksDB.loadLibrary();
            options = options();
            db = writable ? RocksDB.open(options, folder.toString()) : openToRead(options, folder, TRIES_TO_READ);
        } catch (IOException | RocksDBException e) {
            throw Problem.environment("cannot open the store in " + folder + ": " + e, e);
        }
    }

    Optional<byte[]> get(byte[] key) {
        return use(() -> Optional.ofNullable(db.get(key)));
    }

    /** Sees the entries as they were when it began, in the order of their keys. */
    void scan(byte[] prefix, Consumer<Entry> entries) {
        use(() -> {
            try (RocksIterator cursor = db.newIterator()) {
                for (cursor.seek(prefix); cursor.isValid(); cursor.next()) {
                    byte[] key = cursor.key();
                    if (key.length < prefix.length || !Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length)) {
                        break;
                    }
                    entries.accept(new Entry(key, cursor.value()));
                }
                cursor.status();
                return true;
            }
        });
    }

    /** All of them or none. */
    void write(List<Entry> entries) {
        use(() -> {
            try (WriteBatch batch = new WriteBatch();
                    WriteOptions durable = new WriteOptions()) {
                for (Entry entry : entries) {
                    batch.put(entry.key, entry.value);
                }
                db.write(durable.setSync(true), batch);
                return true;
            }
        });
    }

    /** Closing under a running scan would crash the process, so after a short wait the files are left to its exit. */
    @Override
    public void close() {
        try {
            if (inUse.writeLock().tryLock(2, TimeUnit.SECONDS)) {
                try {
                    release();
                } finally {
                    inUse.writeLock().unlock();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void release() {
        if (closed) {
            return;
        }
        closed = true;
        try (options;
                db;
                FlushOptions flush = new FlushOptions()) {
            if (writable) {
                db.flush(flush);
            }
        } catch (RocksDBException e) {
            // The flush only spares readers the replay of the log, which holds everything.
            LoggerFactory.getLogger(Database.class).debug("could not flush the store", e);
        }
    }

    private <T> T use(Access<T> access) {
        inUse.readLock().lock();
        try {
            if (closed) {
                throw Problem.environment("the coordinator is stopping");
            }
            return access.run();
        } catch (RocksDBException e) {
            String advice = e.getStatus() != null && e.getStatus().getSubCode() == org.rocksdb.Status.SubCode.NoSpace
                    ? ". The disk is full: make room and run the same command again. What was stored is safe."
                    : "";
            throw Problem.environment("the store in " + folder + " failed: " + e.getMessage() + advice, e);
        } finally {
            inUse.readLock().unlock();
        }
    }

    private static Options options() {
        return new Options()
                .setCreateIfMissing(true)
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                // Most lookups are for outcomes that are not there.
                .setTableFormatConfig(new BlockBasedTableConfig().setFilterPolicy(new BloomFilter(10)))
                // A query beside a running campaign replays this much of the log.
                .setWriteBufferSize(16 << 20)
                // Keys are hashes, so each compaction rewrites a whole level. Make them fewer.
                .setLevel0FileNumCompactionTrigger(12)
                // Chunks of input files stay out of compactions.
                .setEnableBlobFiles(true)
                .setMinBlobSize(256 << 10)
                .setAllowFAllocate(false)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setKeepLogFileNum(2);
    }

    /**
     * RocksDB reads its list of tables first and its logs afterwards. A log that the writer turns into a table in
     * between is in neither, and no error says so.
     */
    private static RocksDB openToRead(Options options, Path folder, int tries) throws IOException, RocksDBException {
        List<Path> logs;
        try (Stream<Path> files = Files.list(folder)) {
            logs = files.filter(file -> file.toString().endsWith(".log")).toList();
        }
        try {
            RocksDB db = RocksDB.openReadOnly(options, folder.toString());
            if (logs.stream().allMatch(Files::exists)) {
                return db;
            }
            db.close();
            throw new RocksDBException("it changes faster than it can be read; ask its coordinator, with --server");
        } catch (RocksDBException e) {
            if (tries == 1) {
                throw e;
            }
            return openToRead(options, folder, tries - 1);
        }
    }
}
