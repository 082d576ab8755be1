package dev.warptune.coordinator.store;

import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/** The store's format version. It has a file of its own, so that a newer store is refused before RocksDB touches it. */
final class Format {
    static final int VERSION = 1;

    private static final String NAME = "FORMAT";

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

    /** Succeeds if there is no store yet. */
    static void check(StoreFiles files) throws Damage, IOException {
        refuseNewer(files.folder());
        if (Files.exists(file(files.folder())) ? version(files.folder()).isEmpty() : files.used()) {
            throw Damage.toFile(files.folder(), NAME, null);
        }
    }

    /** Accepts a damaged store, because a repair must be able to claim it. */
    static void refuseNewer(Path store) throws IOException {
        if (Files.exists(file(store))) {
            version(store).ifPresent(version -> require(version, "the store in " + store));
        }
    }

    /** Empty if the file holds anything but a version. */
    private static Optional<String> version(Path store) throws IOException {
        return Optional.of(Files.readString(file(store), StandardCharsets.ISO_8859_1)
                        .strip())
                .filter(text -> text.matches("[1-9]\\d{0,3}"));
    }

    static void require(String version, String what) {
        if (!version.equals(Integer.toString(VERSION))) {
            throw Problem.environment(what + " has format " + version + ", and this release knows only format "
                    + VERSION + ". Upgrade warptune; nothing was changed.");
        }
    }

    private static Path file(Path store) {
        return store.resolve(NAME);
    }
}
