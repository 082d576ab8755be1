package dev.warptune.cli.command;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A temporary file, FILE.PID.part, which replaces FILE once it is complete and is deleted otherwise. */
final class DraftFile implements AutoCloseable {
    private static final Pattern NAME = Pattern.compile("(.*)\\.(\\d{1,9})\\.part", Pattern.DOTALL);

    private final Path target;
    private final Path path;
    private final FileChannel channel;

    /**
     * Also deletes the drafts that killed commands left in the same folder.
     *
     * @param sameKind recognises, by its content, a draft that this command wrote for another target file
     */
    DraftFile(Path target, Predicate<Path> sameKind) throws IOException {
        this.target = target;
        path = target.resolveSibling(
                target.getFileName() + "." + ProcessHandle.current().pid() + ".part");
        try (DirectoryStream<Path> drafts =
                Files.newDirectoryStream(path.toAbsolutePath().resolveSibling("."), "*.part")) {
            drafts.forEach(draft -> deleteIfAbandoned(draft, sameKind));
        }
        channel = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        try {
            channel.lock();
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    Path path() {
        return path;
    }

    /** Not buffered, and closed with the draft. */
    OutputStream out() {
        return Channels.newOutputStream(channel);
    }

    void publish() throws IOException {
        channel.force(true);
        Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            Files.deleteIfExists(path);
        }
    }

    /** Tests the file lock too, since the writer's process may be invisible from here, as in another container. */
    private void deleteIfAbandoned(Path draft, Predicate<Path> sameKind) {
        Matcher name = NAME.matcher(draft.getFileName().toString());
        if (!name.matches()
                || !Files.isRegularFile(draft, LinkOption.NOFOLLOW_LINKS)
                || !(name.group(1).equals(target.getFileName().toString()) || sameKind.test(draft))
                || ProcessHandle.of(Long.parseLong(name.group(2)))
                        .filter(writer -> !writer.equals(ProcessHandle.current()))
                        .isPresent()) {
            return;
        }
        try (FileChannel other = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            if (other.tryLock() != null) {
                Files.delete(draft);
            }
        } catch (IOException e) {
            // The draft is another user's, or another command has just deleted it.
        }
    }
}
