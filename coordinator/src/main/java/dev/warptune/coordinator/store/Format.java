package dev.warptune.coordinator.store;

import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** The store's format version. It has a file of its own, so that a newer store is refused before RocksDB touches it. */
final class Format {
    static final int VERSION = 1;

    private Format() {}

    static void stamp(Path store) throws IOException {
        if (!Files.exists(file(store))) {
            Files.createDirectories(store);
            Path draft = store.resolve("FORMAT.new");
            Files.writeString(
                    draft,
                    VERSION + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.SYNC);
            Files.move(draft, file(store), StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** Passes where there is no store yet. */
    static void check(Path store) {
        try {
            if (Files.exists(file(store))) {
                require(Files.readString(file(store)).strip(), "the store in " + store);
            }
        } catch (IOException e) {
            throw Problem.environment("cannot open the store in " + store + ": " + e, e);
        }
    }

    static void require(String version, String what) {
        if (!version.equals(Integer.toString(VERSION))) {
            throw Problem.environment(what + " has format " + version + ", and this release knows only format "
                    + VERSION + ". Upgrade warptune; nothing was changed.");
        }
    }

    private static Path file(Path store) {
        return store.resolve("FORMAT");
    }
}
