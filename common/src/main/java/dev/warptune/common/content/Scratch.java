package dev.warptune.common.content;

import java.util.Arrays;
import java.nio.file.Files;
import java.io.IOException;
import java.nio.file.Path;

/** A folder of working files, deleted on close. */
public record Scratch(Path root) implements AutoCloseable {
    public static Scratch temporary() throws IOException {
        return new Scratch(Files.createTempDirectory("warptune-"));
    }

    public Path folder(String name) throws IOException {
        return Files.createDirectories(root.resolve(name));
    }

    /** Leaves what it cannot delete, such as a file that a dying process has just made. Follows no link. */
    public static void delete(Path path) {
        java.io.File[] children = Files.isSymbolicLink(path) ? null : path.toFile().listFiles();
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
