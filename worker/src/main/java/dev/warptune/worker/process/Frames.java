package dev.warptune.worker.process;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Length-prefixed messages on a pipe. */
final class Frames {
    private Frames() {}

    static void write(OutputStream pipe, byte[] frame) throws IOException {
        pipe.write(ByteBuffer.allocate(Integer.BYTES + frame.length)
                .putInt(frame.length)
                .put(frame)
                .array());
        pipe.flush();
    }

    static byte[] read(DataInputStream pipe) throws IOException {
        int length = pipe.readInt();
        byte[] frame = pipe.readNBytes(Math.max(length, 0));
        if (frame.length != length) {
            throw new EOFException();
        }
        return frame;
    }
}
