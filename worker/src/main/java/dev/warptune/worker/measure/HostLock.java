package dev.warptune.worker.measure;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * Keeps the processes of a host from measuring on one device at the same time. The operating system releases the lock
 * when its holder dies. The holder is the device's process, so a suspended worker does not keep the lock.
 */
final class HostLock implements AutoCloseable {
    /** Unlike /tmp, this is the same folder for every user and service. */
    private static final Path FOLDER = Path.of("/dev/shm");

    private final FileChannel file;
    private final Slate slate;

    HostLock(String device, Slate slate) throws IOException {
        Path path = FOLDER.resolve("warptune-" + device + ".lock");
        try {
            Files.setPosixFilePermissions(Files.createFile(path), PosixFilePermissions.fromString("rw-rw-rw-"));
        } catch (FileAlreadyExistsException e) {
            // The lock file is never deleted: two processes could then hold locks on two different files.
        }
        file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
        this.slate = slate;
    }

    /** Waits without a deadline, because the parent process enforces one. */
    FileLock acquire() throws IOException {
        return acquire(false);
    }

    /** @param shared true for untimed work, which may overlap with other untimed work */
    FileLock acquire(boolean shared) throws IOException {
        slate.begin(Slate.Activity.WAITING);
        FileLock lock = file.lock(0, Long.MAX_VALUE, shared);
        slate.begin(Slate.Activity.PREPARING);
        return lock;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
