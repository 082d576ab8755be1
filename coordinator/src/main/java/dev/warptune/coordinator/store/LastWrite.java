package dev.warptune.coordinator.store;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;

/**
 * A file that records RocksDB's sequence number, which counts the entries written. Without it, a truncated log looks
 * like one whose writer was killed. The file is written after the entries are on the disk and is never synced, so it
 * can be behind the store but not ahead.
 */
final class LastWrite implements AutoCloseable {
    static final String NAME = "SEQUENCE";

    /** The number and its complement, so that a half-written or garbled file is detected. */
    private static final int BYTES = 2 * Long.BYTES;

    /** Not a channel, which would close when a thread is interrupted in a write. */
    private final RandomAccessFile file;

    private long noted = -1;

    LastWrite(Path store) throws IOException {
        file = new RandomAccessFile(store.resolve(NAME).toFile(), "rw");
    }

    /** Empty if the file is missing, as in a store that only the first release has written to. */
    static OptionalLong read(Path store) throws IOException {
        Path file = store.resolve(NAME);
        ByteBuffer note = ByteBuffer.wrap(Files.exists(file) ? Files.readAllBytes(file) : new byte[0]);
        return note.limit() >= BYTES && note.getLong(0) == ~note.getLong(Long.BYTES)
                ? OptionalLong.of(note.getLong(0))
                : OptionalLong.empty();
    }

    synchronized void note(long sequence) throws IOException {
        if (sequence > noted) {
            file.seek(0);
            file.write(ByteBuffer.allocate(BYTES)
                    .putLong(sequence)
                    .putLong(~sequence)
                    .array());
            noted = sequence;
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
