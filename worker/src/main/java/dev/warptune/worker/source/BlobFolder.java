package dev.warptune.worker.source;

import dev.warptune.common.content.Blobs;
import dev.warptune.common.content.Hash;
import dev.warptune.common.content.Scratch;
import dev.warptune.common.problem.Problem;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;

/** Local copies of blobs, each checked against its hash and kept for as long as jobs go on asking for it. */
public final class BlobFolder {
    private static final Duration KEPT_UNUSED = Duration.ofMinutes(5);

    private final Blobs blobs;
    private final Path scratch;
    private final LongSupplier nanoTime;
    private final Map<Hash, Copy> copies = new HashMap<>();
    private final Set<Hash> added = new HashSet<>();
    private final Set<Lease> leases = new HashSet<>();

    private static final class Copy {
        long askedAt;
    }

    /** A file requested during a lease is kept until the lease ends. Closing a lease deletes long-unused files. */
    public final class Lease implements AutoCloseable {
        private final long since = nanoTime.getAsLong();

        private Lease() {}

        @Override
        public void close() {
            end(this);
        }
    }

    public BlobFolder(Blobs blobs, Path scratch) {
        this(blobs, scratch, System::nanoTime);
    }

    BlobFolder(Blobs blobs, Path scratch, LongSupplier nanoTime) {
        this.blobs = blobs;
        this.scratch = scratch.toAbsolutePath();
        this.nanoTime = nanoTime;
    }

    public synchronized Lease lease() {
        Lease lease = new Lease();
        leases.add(lease);
        return lease;
    }

    public Path fetch(Hash content) throws DeviceFault {
        Path file = scratch.resolve(content.hex());
        synchronized (askFor(content)) {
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

    /** Adds content that no campaign holds, and that is therefore never deleted. */
    public synchronized Hash add(byte[] content) throws IOException {
        Hash hash = Hash.of(content);
        added.add(hash);
        Files.write(scratch.resolve(hash.hex()), content);
        return hash;
    }

    /** Makes a file that ships beside a class available to the compilers. */
    public Hash addResource(Class<?> beside, String name) throws DeviceFault {
        try {
            return add(Resource.text(beside, name).getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new DeviceFault("cannot write to the scratch folder: " + Problem.rootCause(e), e);
        }
    }

    private synchronized Copy askFor(Hash content) {
        Copy copy = copies.computeIfAbsent(content, unused -> new Copy());
        copy.askedAt = nanoTime.getAsLong();
        return copy;
    }

    private synchronized void end(Lease ended) {
        for (Hash content : List.copyOf(copies.keySet())) {
            long askedAt = Objects.requireNonNull(copies.get(content)).askedAt;
            if (!added.contains(content)
                    && leases.stream().allMatch(lease -> lease.since - askedAt > KEPT_UNUSED.toNanos())) {
                copies.remove(content);
                Scratch.delete(scratch.resolve(content.hex()));
            }
        }
        leases.remove(ended);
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
