package dev.warptune.cli.command;

import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes the file that {@code -o} names. An existing file is replaced only once the new one is complete. */
final class OutputFile {
    interface Content {
        void write(OutputStream out) throws IOException;
    }

    private OutputFile() {}

    static void replace(Path file, Content content) throws IOException {
        // A folder cannot be replaced, and a device or a pipe must not be.
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw Problem.badInput(file + " is not a file; name one, or leave -o out to write to stdout");
        } else if (!Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
            throw Problem.badInput("cannot write " + file + ": there is no such folder");
        }
        Path target = Files.exists(file) ? file.toRealPath() : file;
        try (DraftFile draft = new DraftFile(target, other -> false)) {
            // Use a second stream: the content may close it, and the draft must stay open until it is published.
            try (OutputStream out = Files.newOutputStream(draft.path())) {
                content.write(out);
            }
            draft.publish();
        } catch (IOException e) {
            throw Problem.environment("cannot write " + file + ": " + e, e);
        }
    }
}
