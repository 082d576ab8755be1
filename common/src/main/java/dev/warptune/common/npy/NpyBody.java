package dev.warptune.common.npy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Reads exactly the bytes that the header declares, reversing each group of {@code swapWidth} bytes. */
final class NpyBody extends InputStream {
    /** A multiple of every element size, so that no element straddles two blocks. */
    private static final int BLOCK_BYTES = 1 << 16;

    private final InputStream file;
    private final long total;
    private final int swapWidth;
    private final ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES).limit(0);
    private long taken;

    NpyBody(InputStream file, long total, int swapWidth) {
        this.file = file;
        this.total = total;
        this.swapWidth = swapWidth;
    }

    @Override
    public int read() throws IOException {
        return refill() ? Byte.toUnsignedInt(block.get()) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length > 0 && !refill()) {
            return -1;
        }
        int count = Math.min(length, block.remaining());
        block.get(into, offset, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private boolean refill() throws IOException {
        if (block.hasRemaining()) {
            return true;
        }
        int wanted = (int) Math.min(BLOCK_BYTES, total - taken);
        byte[] bytes = block.array();
        int got = file.readNBytes(bytes, 0, wanted);
        if (got < wanted) {
            throw new IOException(
                    "the file is truncated: it has " + (taken + got) + " of its " + total + " bytes of data");
        }
        for (int start = 0; swapWidth > 1 && start < got; start += swapWidth) {
            for (int low = start, high = start + swapWidth - 1; low < high; low++, high--) {
                byte kept = bytes[low];
                bytes[low] = bytes[high];
                bytes[high] = kept;
            }
        }
        taken += got;
        block.clear().limit(got);
        return got > 0;
    }
}
