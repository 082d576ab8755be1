package dev.warptune.worker.inputs;

import dev.warptune.common.npy.Npy;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Contents from a .npy file. */
final class Stored implements Contents {
    private final InputStream file;
    private final InputStream data;

    Stored(Path npy) throws IOException {
        file = Files.newInputStream(npy);
        try {
            data = Npy.open(file).data();
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    @Override
    public void next(ByteBuffer chunk) throws IOException {
        byte[] bytes = new byte[chunk.remaining()];
        new DataInputStream(data).readFully(bytes);
        chunk.put(0, bytes);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
