package dev.warptune.worker.process;

import dev.warptune.common.thread.Threads;

/** Ends this process. The JVM's own halt first waits 0.3 s for any thread that is in native code, as on a socket. */
public final class Halt {
    private static volatile boolean ready;

    private Halt() {}

    /** Loads the C library on another thread. Worthwhile only in a process that will have threads in native code. */
    public static void prepare() {
        Threads.start("halt", () -> {
            try {
                Libc.getpid();
                ready = true;
            } catch (LinkageError e) {
                // The devices need the same library, and will report the error.
            }
        });
    }

    /** Runs no shutdown hook and flushes nothing. */
    public static void now(int status) {
        if (ready) {
            Libc._exit(status);
        }
        Runtime.getRuntime().halt(status);
    }
}
