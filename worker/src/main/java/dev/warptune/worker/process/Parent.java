package dev.warptune.worker.process;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** A child's side of the link to the process that started it. */
public final class Parent {
    private final BlockingQueue<byte[]> inbox = new ArrayBlockingQueue<>(4);
    private final OutputStream replies;

    private Parent(OutputStream replies) {
        this.replies = replies;
    }

    /**
     * Moves the link off the standard streams, which users' code may then use freely, and arranges for this process
     * and all that it starts to be killed when the parent hangs up or dies.
     */
    public static Parent attach() {
        Libc.setpgid(0, 0);
        Libc.setrlimit(Libc.RLIMIT_CORE, new long[2]);
        InputStream requests = new FileInputStream(descriptor(Libc.dup(0)));
        Parent parent = new Parent(new FileOutputStream(descriptor(Libc.dup(1))));
        Libc.dup2(Libc.open("/dev/null", Libc.O_RDONLY), 0);
        Libc.dup2(2, 1);
        Thread listener = new Thread(() -> parent.listen(requests), "parent");
        listener.setDaemon(true);
        listener.start();
        return parent;
    }

    /** Sets the folder in which native code looks for relative paths. */
    public static void workIn(String folder) throws IOException {
        if (Libc.chdir(folder) != 0) {
            throw new NoSuchFileException(folder);
        }
    }

    /** Needs no deadline: this process ends when its parent does. */
    public byte[] receive() throws InterruptedException {
        return inbox.take();
    }

    public void send(byte[] frame) {
        try {
            Frames.write(replies, frame);
        } catch (IOException parentIsGone) {
            killGroup();
        }
    }

    private void listen(InputStream requests) {
        DataInputStream frames = new DataInputStream(new BufferedInputStream(requests));
        try {
            while (true) {
                inbox.put(Frames.read(frames));
            }
        } catch (IOException | InterruptedException parentIsGone) {
            killGroup();
        }
    }

    private static void killGroup() {
        Libc.kill(-(int) ProcessHandle.current().pid(), Libc.SIGKILL);
    }

    private static FileDescriptor descriptor(int number) {
        try {
            FileDescriptor descriptor = new FileDescriptor();
            Field field = FileDescriptor.class.getDeclaredField("fd");
            field.setAccessible(true);
            field.setInt(descriptor, number);
            return descriptor;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java runtime cannot wrap a file descriptor", e);
        }
    }
}
