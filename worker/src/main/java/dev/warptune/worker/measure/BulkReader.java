package dev.warptune.worker.measure;

import dev.warptune.common.Internal;
import dev.warptune.worker.runner.DeviceFault;
import java.nio.ByteBuffer;

/** A {@link Device} that can copy many bytes to the host at once. */
@Internal
public interface BulkReader {
    /** @param into a direct buffer whose position is 0; it is filled to its limit, and its position stays */
    void read(long address, ByteBuffer into) throws Failure, DeviceFault;

    /** For any other device this reads one word at a time, which is slow. */
    static BulkReader of(Device device) {
        if (device instanceof BulkReader own) {
            return own;
        }
        return (address, into) -> {
            for (int at = 0; at < into.limit(); at += Long.BYTES) {
                int count = Math.min(Long.BYTES, into.limit() - at);
                long word = device.read(address + at, count);
                for (int i = 0; i < count; i++) {
                    into.put(at + i, (byte) (word >>> (Byte.SIZE * i)));
                }
            }
        };
    }
}
