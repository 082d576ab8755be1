package dev.warptune.coordinator.store;

import dev.warptune.common.Internal;
import dev.warptune.common.content.Scratch;
import dev.warptune.common.problem.FileFailure;
import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds a new store from a damaged one, which it only reads, and then moves the damaged one aside. */
@Internal
public final class Repair {
    private Repair() {}

    /**
     * What came from the damaged store.
     *
     * @param outcomes those that a later run can reuse
     */
    public record Saved(long campaigns, long results, long outcomes, long files) {}

    /**
     * @param damage null if there was none, and then nothing was changed
     * @param keptIn the folder that now has the damaged files
     * @param lost all that is known to be lost
     */
    public record Report(
            @Nullable String damage,
            @Nullable String keptIn,
            @Nullable Saved saved,
            List<String> lost) {}

    /** Does nothing to a store that is sound. */
    public static Report run(DataFolder data) {
        return run(data, rebuilt -> {});
    }

    /** Like {@link #run}, but restores the backup first, and salvages only what the backup lacks. */
    public static Report restoring(DataFolder data, Path backup) {
        return run(data, rebuilt -> new Backup(rebuilt, () -> {}).restore(backup, backup.toString()));
    }

    /** Where the new store is built. The old store is moved only once the new one is complete. */
    static Path draftOf(Path store) {
        return store.resolveSibling(store.getFileName() + ".new");
    }

    private static Report run(DataFolder data, Consumer<Database> first) {
        // The first check takes no claim, so a sound store can stay in use. It is repeated after claiming.
        Report sound = new Report(null, null, null, List.of());
        if (Store.examine(data).isEmpty()) {
            return sound;
        }
        try (DataFolder.Claim claim = data.claim()) {
            Path draft = draftOf(data.store());
            Optional<Damage> damage = Store.examine(data);
            if (damage.isEmpty()) {
                return sound;
            } else if (Files.notExists(data.store(), LinkOption.NOFOLLOW_LINKS)) {
                Files.move(draft, data.store(), StandardCopyOption.ATOMIC_MOVE);
                try (Database finished = Database.open(data.store())) {
                    first.accept(finished);
                }
                return new Report(damage.get().getMessage(), null, null, List.of());
            }
            return rebuild(data.store(), damage.get(), claim.scratch(), first);
        } catch (IOException e) {
            throw Problem.environment("cannot repair the store in " + data.store() + ": " + FileFailure.words(e), e);
        }
    }

    private static Report rebuild(Path store, Damage damage, Scratch scratch, Consumer<Database> first)
            throws IOException {
        Path draft = draftOf(store);
        Path aside = unusedName(store);
        Set<String> lost = new LinkedHashSet<>();
        damage.gone().ifPresent(lost::add);
        Saved saved;
        Scratch.delete(draft);
        try {
            try (Database salvaged = Database.open(scratch.folder("salvaged"));
                    Database rebuilt = Database.open(draft)) {
                lost.addAll(Salvage.copy(StoreFiles.in(store), salvaged));
                first.accept(rebuilt);
                Rebuilding rebuilding = new Rebuilding(salvaged, rebuilt);
                saved = rebuilding.run();
                lost.addAll(rebuilding.losses());
            }
            Files.move(store, aside, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | RuntimeException e) {
            Scratch.delete(draft);
            throw e;
        }
        Files.move(draft, store, StandardCopyOption.ATOMIC_MOVE);
        try (FileChannel folder = FileChannel.open(store.resolveSibling("."))) {
            folder.force(true);
        }
        return new Report(damage.getMessage(), aside.toString(), saved, List.copyOf(lost));
    }

    private static Path unusedName(Path store) {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> store.resolveSibling(store.getFileName() + ".damaged-" + number))
                .filter(name -> !Files.exists(name, LinkOption.NOFOLLOW_LINKS))
                .findFirst()
                .orElseThrow();
    }
}
