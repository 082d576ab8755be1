package dev.warptune.worker.measure;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Follows the log of the tool that watches this process. A launch's messages are logged by the time it ends. */
final class ToolLog {
    private static final int MOST_BYTES = 8192;

    private long read;

    /** The start of what has been written since the last call. */
    String newText(Path file) throws IOException {
        try (InputStream log = Files.newInputStream(file)) {
            log.skipNBytes(read);
            read = Files.size(file);
            return new String(log.readNBytes(MOST_BYTES), StandardCharsets.UTF_8);
        }
    }
}
