package dev.warptune.common.content;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A folder of working files, deleted on close. */
public record Scratch(Path root) implements AutoCloseable {
    private static final String PREFIX = "warptune-scratch-";

    /** Locks held until the process ends, so that other processes can tell a folder in use from an abandoned one. */
    private static final List<FileLock> HELD = new CopyOnWriteArrayList<>();

    /** Creates a folder in the system's temporary folder, and deletes those that killed processes left there. */
    public static Scratch temporary() throws IOException {
        Path root = Files.createTempDirectory(PREFIX);
        if (HELD.isEmpty()) {
            try (java.nio.file.DirectoryStream<Path> others =
                    Files.newDirectoryStream(root.getParent(), PREFIX + "*")) {
                others.forEach(Scratch::deleteIfAbandoned);
            }
        }
        Path draft = root.resolve("lock.new");
        HELD.add(FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)
                .lock());
        Files.move(draft, root.resolve("lock"));
        return new Scratch(root);
    }

    private static void deleteIfAbandoned(Path folder) {
        try (FileChannel lock = FileChannel.open(folder.resolve("lock"), StandardOpenOption.WRITE)) {
            if (Files.getOwner(folder).getName().equals(System.getProperty("user.name")) && lock.tryLock() != null) {
                delete(folder);
            }
        } catch (IOException e) {
            // The folder is another user's, or is still being created.
        }
    }

    public Path folder(String name) throws IOException {
        return Files.createDirectories(root.resolve(name));
    }

    /** Leaves what it cannot delete, such as a file that a dying process has just made. Follows no link. */
    public static void delete(Path path) {
        java.io.File[] children =
                Files.isSymbolicLink(path) ? null : path.toFile().listFiles();
        if (children != null) {
            Arrays.stream(children).forEach(child -> delete(child.toPath()));
        }
        path.toFile().delete();
    }

    @Override
    public void close() {
        delete(root);
    }
}
