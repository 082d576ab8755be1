package dev.warptune.common.campaign.files;

import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.content.Hash;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.problem.Spelling;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The files that a campaign can name. Names are normalised relative paths. A file that is reached by an absolute path
 * has a name under {@link #ABSOLUTE}, so that it can be submitted too.
 */
public abstract sealed class FileTree permits DiskTree, SubmittedTree {
    static final Path ABSOLUTE = Path.of("_absolute_");
    static final Path TOP = Path.of("");
    static final int MAX_FILES = 10_000;

    private final Map<Path, Hash> filesBySize = new ConcurrentHashMap<>();

    @FunctionalInterface
    public interface Content {
        InputStream open() throws IOException;
    }

    public abstract boolean has(Path name);

    /** Adds a generated file, which is then submitted like any other. */
    public abstract void make(Path name, Content content);

    /** The names of the files directly in a folder, sorted. */
    abstract List<Path> list(Path folder) throws IOException;

    public abstract InputStream open(Path name) throws IOException;

    /** Hashing a file also makes it part of the campaign. */
    abstract Hash hash(Path name) throws IOException;

    /** Records a path that led to a needed file, so that the submission's root folder covers the path. */
    abstract void followed(Path folder, Path written);

    /** A file's length where that is known without reading it, else 0. */
    long knownBytes(Path name) {
        return 0;
    }

    /** For a file small enough to hold in memory. */
    public byte[] read(Path name, int maxBytes) throws IOException {
        try (InputStream content = open(name)) {
            byte[] bytes = content.readNBytes(maxBytes + 1);
            if (bytes.length > maxBytes) {
                throw new IOException("the file is larger than the limit of " + (maxBytes >> 20) + " MiB");
            }
            return bytes;
        }
    }

    /** Reads the file that lists the campaign's sizes. */
    public final byte[] readSizes(Path name, int maxBytes) throws IOException {
        byte[] content = read(name, maxBytes);
        dependsOnSizes(name, hash(name));
        return content;
    }

    /** Notes a file that is in the campaign only for the sake of which sizes are tuned. */
    public final void dependsOnSizes(Path name, Hash content) {
        filesBySize.put(name, content);
    }

    public final List<Hash> filesBySize() {
        return List.copyOf(filesBySize.values());
    }

    /** Resolves a path that the campaign file gives, and fails if there is no such file. */
    public final Path require(Path folder, Entry entry, String written) {
        Path path = path(written)
                .orElseThrow(() -> entry.mistake(Entry.quote(written)
                        + " is not a file name that this system allows; for non-ASCII letters, use a UTF-8 locale"));
        Path name = resolve(folder, path);
        if (!has(name)) {
            throw entry.mistake("there is no file " + Entry.quote(written)
                    + (path.isAbsolute() ? "" : " relative to the campaign file") + suggestion(name));
        }
        followed(folder, path);
        return name;
    }

    private String suggestion(Path missing) {
        try {
            List<String> neighbours =
                    list(folderOf(missing)).stream().map(FileTree::fileName).toList();
            return Spelling.nearest(fileName(missing), neighbours)
                    .map(near -> "; did you mean '" + near + "'?")
                    .orElse("");
        } catch (IOException e) {
            return "";
        }
    }

    public static Optional<Path> path(String written) {
        try {
            return Optional.of(Path.of(written));
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    public static Path resolve(Path folder, Path written) {
        return written.isAbsolute()
                ? ABSOLUTE.resolve(written.getRoot().relativize(written.normalize()))
                : folder.resolve(written).normalize();
    }

    public static Path folderOf(Path name) {
        return Objects.requireNonNullElse(name.getParent(), TOP);
    }

    public static String fileName(Path name) {
        return String.valueOf(name.getFileName());
    }

    /** The file system's exceptions give only the path as their message. */
    public static String cause(IOException e) {
        if (e instanceof NoSuchFileException) {
            return "there is no such file";
        }
        return e instanceof AccessDeniedException ? "permission to read it is denied" : Problem.rootCause(e);
    }
}
