package dev.warptune.cli.command;

import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** What {@code -o} names. It is replaced only once the new one is whole. */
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
        Path draft = target.resolveSibling(
                target.getFileName() + "." + ProcessHandle.current().pid() + ".part");
        try {
            try (OutputStream out = Files.newOutputStream(draft)) {
                content.write(out);
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw Problem.environment("cannot write " + file + ": " + e, e);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
