package dev.warptune.worker.measure;

import dev.warptune.common.Internal;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A way of running candidates that can expose a defect. Nothing is timed, and only failures are reported.
 *
 * @param array the argument under test; in a probe with unmapped pages, null means all arrays
 * @param salt for the inputs; 0 gives the campaign's own
 * @param log the file to which the tool that watches this process writes
 * @param folder if given, the first candidate's arrays are saved there in place of being verified
 */
@Internal
public record Probe(
        Kind kind,
        @Nullable String array,
        long salt,
        @Nullable String log,
        @Nullable String folder) {

    public Probe(Kind kind, @Nullable String array, long salt, @Nullable String log) {
        this(kind, array, salt, log, null);
    }

    public enum Kind {
        OUTPUTS,
        /** Verify the outputs, and again with NaN in the guards. */
        POISONED_GUARDS,
        /** Verify the outputs with other initial contents in one output. */
        INITIAL_CONTENTS,
        /** Run with an unmapped page after the array. */
        UNMAPPED_AFTER,
        UNMAPPED_BEFORE,
        /** Run with 1 MB of random bytes on both sides of each array, and see whether any has changed. */
        WIDE_GUARDS,
        /** Run on arrays with no guards, and report whatever the tool logs meanwhile. */
        WATCHED,
        /** Like WATCHED, for a tool that watches only shared memory. A kernel without shared memory is not run. */
        WATCHED_SHARED_MEMORY
    }

    public static Probe of(Kind kind, @Nullable String array) {
        return new Probe(kind, array, 0, null);
    }

    public static Probe saving(Path folder) {
        return new Probe(Kind.OUTPUTS, null, 0, null, folder.toAbsolutePath().toString());
    }

    /** Such a probe ends at the first candidate that fails, after which the tool may have stopped logging. */
    public boolean watched() {
        return log != null;
    }

    boolean verifies() {
        return kind == Kind.OUTPUTS || kind == Kind.POISONED_GUARDS || kind == Kind.INITIAL_CONTENTS;
    }
}
