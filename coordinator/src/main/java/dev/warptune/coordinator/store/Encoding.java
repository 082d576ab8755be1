package dev.warptune.coordinator.store;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** How RocksDB writes numbers and checksums in its logs and blob files. */
final class Encoding {
    private Encoding() {}

    /** CRC-32C, rotated and offset as in RocksDB's {@code util/crc32c.h}. */
    static int checksum(byte[] bytes, int from, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, from, length);
        return Integer.rotateRight((int) crc.getValue(), 15) + 0xa282ead8;
    }

    /** Seven bits to a byte, the lowest first. Gives -1 if the bytes end before the number does. */
    static long varint(ByteBuffer bytes) {
        long number = 0;
        for (int shift = 0; shift < Long.SIZE && bytes.hasRemaining(); shift += 7) {
            byte next = bytes.get();
            number |= (long) (next & 0x7f) << shift;
            if (next >= 0) {
                return number;
            }
        }
        return -1;
    }
}
