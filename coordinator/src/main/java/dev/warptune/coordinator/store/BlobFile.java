package dev.warptune.coordinator.store;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Reads one of RocksDB's files of large values, whose layout is in its {@code db/blob/blob_log_format.h}. Each record
 * has its key and checksums, so it can be saved even when the table that points to it is gone.
 */
final class BlobFile implements AutoCloseable {
    private static final int MAGIC = 0x00248f37;
    private static final int HEADER_BYTES = 30;
    private static final int FOOTER_BYTES = 32;

    /** Three longs (the key's length, the value's, and an expiry), their checksum, and that of the key and value. */
    private static final int RECORD_HEADER_BYTES = 3 * 8 + 4 + 4;

    private final RandomAccessFile file;

    /** What a table holds in place of a large value; see RocksDB's {@code db/blob/blob_index.h}. */
    record Pointer(long fileNumber, long valueOffset) {
        private static final int TO_A_FILE = 1;
        private static final int UNCOMPRESSED = 0;

        /** RocksDB's reader of tables does not say which values are pointers, so they are known by their shape. */
        static Optional<Pointer> in(byte[] value) {
            ByteBuffer bytes = ByteBuffer.wrap(value);
            if (!bytes.hasRemaining() || bytes.get() != TO_A_FILE) {
                return Optional.empty();
            }
            Pointer pointer = new Pointer(Encoding.varint(bytes), Encoding.varint(bytes));
            return Encoding.varint(bytes) >= Database.LARGE_VALUE_BYTES
                            && bytes.remaining() == 1
                            && bytes.get() == UNCOMPRESSED
                    ? Optional.of(pointer)
                    : Optional.empty();
        }
    }

    BlobFile(Path path) throws IOException {
        file = new RandomAccessFile(path.toFile(), "r");
    }

    /** Whether the file still ends in its footer. */
    boolean hasItsEnd() throws IOException {
        return file.length() >= HEADER_BYTES + FOOTER_BYTES
                && numbers(read(file.length() - FOOTER_BYTES, Integer.BYTES)).getInt() == MAGIC;
    }

    /** Empty if the record is cut or garbled. */
    Optional<Database.Entry> entry(byte[] key, Pointer pointer) throws IOException {
        long at = pointer.valueOffset() - key.length - RECORD_HEADER_BYTES;
        Optional<ByteBuffer> header = header(at);
        return header.isEmpty() ? Optional.empty() : entry(at, header.get());
    }

    /** Hands over the sound records, up to the first whose length cannot be trusted. */
    void scan(Consumer<Database.Entry> entries) throws IOException {
        long at = HEADER_BYTES;
        for (Optional<ByteBuffer> header = header(at); header.isPresent(); header = header(at)) {
            entry(at, header.get()).ifPresent(entries);
            at += RECORD_HEADER_BYTES + bodyBytes(header.get());
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /** Empty unless the header is intact and its whole record is in the file. */
    private Optional<ByteBuffer> header(long at) throws IOException {
        long left = file.length() - at - RECORD_HEADER_BYTES;
        if (at < HEADER_BYTES || left < 0) {
            return Optional.empty();
        }
        byte[] bytes = read(at, RECORD_HEADER_BYTES);
        return Optional.of(numbers(bytes))
                .filter(header -> header.getInt(24) == Encoding.checksum(bytes, 0, 24) && bodyBytes(header) <= left);
    }

    private Optional<Database.Entry> entry(long at, ByteBuffer header) throws IOException {
        byte[] body = read(at + RECORD_HEADER_BYTES, (int) bodyBytes(header));
        int keyBytes = (int) header.getLong(0);
        return header.getInt(28) == Encoding.checksum(body, 0, body.length)
                ? Optional.of(new Database.Entry(
                        Arrays.copyOf(body, keyBytes), Arrays.copyOfRange(body, keyBytes, body.length)))
                : Optional.empty();
    }

    private static long bodyBytes(ByteBuffer header) {
        return header.getLong(0) + header.getLong(8);
    }

    private byte[] read(long at, int length) throws IOException {
        byte[] bytes = new byte[length];
        file.seek(at);
        file.readFully(bytes);
        return bytes;
    }

    private static ByteBuffer numbers(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
