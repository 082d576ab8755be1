package dev.warptune.common.content;

import dev.warptune.common.Internal;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps files in one temporary file that has no name, so that they go when the process does, however it ends. */
@Internal
public final class Spool {
    /** Not a channel, which an interrupt of one reader would close for all. */
    private final RandomAccessFile file;

    public Spool() throws IOException {
        Path name = Files.createTempFile("warptune-", ".spool");
        file = new RandomAccessFile(name.toFile(), "rw");
        Files.delete(name);
    }

    /** Where one kept file lies. */
    public record Part(long start, long end) {}

    public synchronized Part add(Path kept) throws IOException {
        long start = file.length();
        file.seek(start);
        return new Part(start, start + Files.copy(kept, new FileOutputStream(file.getFD())));
    }

    public InputStream open(Part part) {
        return new InputStream() {
            private long next = part.start;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = (int) Math.min(length, part.end - next);
                readAt(next, into, offset, count);
                next += count;
                return count == 0 && length > 0 ? -1 : count;
            }
        };
    }

    private synchronized void readAt(long position, byte[] into, int offset, int count) throws IOException {
        file.seek(position);
        file.readFully(into, offset, count);
    }
}
