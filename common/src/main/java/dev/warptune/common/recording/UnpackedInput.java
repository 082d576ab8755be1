package dev.warptune.common.recording;

import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A file's bytes, unpacked if they are gzipped. A truncated gzip stream ends without an error. */
final class UnpackedInput extends FilterInputStream {
    private boolean ended;

    UnpackedInput(InputStream raw) throws IOException {
        super(ResultsFile.unpacked(raw));
    }

    /** Whether the end was reached. A parser reads only when its buffer is empty, so an error then means truncation. */
    boolean ended() {
        return ended;
    }

    @Override
    public int read(byte[] into, int from, int most) throws IOException {
        ended = true;
        try {
            int count = in.read(into, from, most);
            ended = count < 0;
            return count;
        } catch (EOFException cutShort) {
            return -1;
        }
    }
}
