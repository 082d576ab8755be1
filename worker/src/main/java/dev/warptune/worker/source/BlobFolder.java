package dev.warptune.worker.source;

import dev.warptune.common.content.Blobs;
import dev.warptune.common.content.Hash;
import dev.warptune.common.problem.Problem;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Local copies of blobs, each fetched once and checked against its hash. */
public final class BlobFolder {
    private final Blobs blobs;
    private final Path scratch;
    private final Map<Hash, Object> fetching = new ConcurrentHashMap<>();

    public BlobFolder(Blobs blobs, Path scratch) {
        this.blobs = blobs;
        this.scratch = scratch.toAbsolutePath();
    }

    public Path fetch(Hash content) throws DeviceFault {
        Path file = scratch.resolve(content.hex());
        synchronized (fetching.computeIfAbsent(content, unused -> new Object())) {
            try {
                if (!Files.exists(file)) {
                    download(content, file);
                }
                return file;
            } catch (IOException | UncheckedIOException e) {
                throw new DeviceFault("cannot fetch the file " + content.brief() + ": " + Problem.rootCause(e), e);
            }
        }
    }

    /** Adds content that no campaign holds. */
    public Hash add(byte[] content) throws IOException {
        Hash hash = Hash.of(content);
        Files.write(scratch.resolve(hash.hex()), content);
        return hash;
    }

    private void download(Hash content, Path file) throws IOException {
        Path part = file.resolveSibling(content.hex() + ".part");
        try (InputStream from = blobs.open(content)) {
            Files.copy(from, part, StandardCopyOption.REPLACE_EXISTING);
        }
        try (InputStream copy = Files.newInputStream(part)) {
            if (!Hash.of(copy).equals(content)) {
                throw new IOException("its content does not match its hash");
            }
        }
        Files.move(part, file);
    }
}
