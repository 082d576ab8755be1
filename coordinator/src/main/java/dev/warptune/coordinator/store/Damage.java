package dev.warptune.coordinator.store;

import dev.warptune.common.Internal;
import dev.warptune.common.problem.Problem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/** What is wrong with a store's files. It is the cause of a {@link Problem}, whose message adds the remedy. */
@Internal
public final class Damage extends Exception {
    private static final Pattern FILE = Pattern.compile("\\d{6,}\\.(sst|blob|log)|MANIFEST-\\d+|CURRENT");
    private static final Pattern UNREADABLE = Pattern.compile("No such file or directory|Input/output error");

    private final @Nullable String gone;

    private Damage(String what, @Nullable String gone, @Nullable Throwable cause) {
        super(what, cause);
        this.gone = gone;
    }

    /** Damage that may have lost no data. */
    static Damage of(String what) {
        return new Damage(what, null, null);
    }

    /** @param gone see {@link #gone} */
    static Damage withLoss(String what, String gone) {
        return new Damage(what, gone, null);
    }

    /** The file is missing or cannot be read. */
    static Damage toFile(Path store, String name, @Nullable Throwable cause) {
        boolean holdsData = name.contains(".");
        return Files.exists(store.resolve(name))
                ? new Damage(described(name) + " is cut short or garbled", null, cause)
                : new Damage(described(name) + " is missing", holdsData ? "all of " + described(name) : null, cause);
    }

    /** Empty when RocksDB failed for another reason, such as a full disk or a lack of permission. */
    static Optional<Damage> reportedBy(RocksDBException failure, Path store) {
        String message = String.valueOf(failure.getMessage()).replace(store.toString(), "");
        boolean corrupt = failure.getStatus() != null && failure.getStatus().getCode() == Status.Code.Corruption;
        // RocksDB calls it corruption whenever it cannot open a table, whatever the reason.
        boolean refused = message.contains("Permission denied") || message.contains("Too many open files");
        if (refused || !(corrupt || UNREADABLE.matcher(message).find())) {
            return Optional.empty();
        }
        Matcher file = FILE.matcher(message);
        return Optional.of(
                file.find()
                        ? toFile(store, file.group(), failure)
                        : new Damage("one of its files is garbled (" + message + ")", null, failure));
    }

    /** Empty unless the problem is that a store is damaged. */
    public static Optional<Damage> behind(Problem problem) {
        return problem.getCause() instanceof Damage damage ? Optional.of(damage) : Optional.empty();
    }

    /** The commands that make the store of this data folder usable again. */
    public static String wayOut(Path dataFolder) {
        String path = dataFolder.toString();
        String data = "--data " + (path.matches("[\\w./-]+") ? path : "'" + path.replace("'", "'\\''") + "'");
        return "`warptune repair " + data + "` saves what can be saved, and `warptune restore FILE " + data
                + "` also brings back what a backup has. Both keep the damaged files.";
    }

    /** The file's name, with a description of its role in the store. */
    static String described(String name) {
        if (name.endsWith(".sst")) {
            return "the table " + name;
        } else if (name.endsWith(".blob")) {
            return "the file of large values " + name;
        } else if (name.endsWith(".log")) {
            return "the log of recent writes " + name;
        }
        return name.startsWith("MANIFEST") ? "the list of tables " + name : "the file " + name;
    }

    /** In words, the data that has vanished without a trace in the files that are left. */
    Optional<String> gone() {
        return Optional.ofNullable(gone);
    }

    Problem in(Path store) {
        return Problem.environment(
                "the store in " + store + " is damaged: " + getMessage() + ". Nothing was deleted.\n"
                        + wayOut(store.toAbsolutePath().resolveSibling(".").normalize()),
                this);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
