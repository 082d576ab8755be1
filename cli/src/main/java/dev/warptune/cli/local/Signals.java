package dev.warptune.cli.local;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Lets the main thread answer Ctrl-C and SIGTERM in its own way, and choose the exit status. */
public final class Signals {
    /** What shells report for Ctrl-C. */
    public static final int INTERRUPTED = 130;

    private static final Duration GRACE = Duration.ofSeconds(15);

    private Signals() {}

    /** At the signal, interrupts the thread that called this. */
    public static void interruptThisThread() {
        var unused = watch().thenRun(Thread.currentThread()::interrupt);
    }

    /** Completes at Ctrl-C or SIGTERM. The process then has {@link #GRACE} to end by itself. */
    public static CompletableFuture<Void> watch() {
        CompletableFuture<Void> signalled = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            signalled.complete(null);
            try {
                Thread.sleep(GRACE.toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }));
        return signalled;
    }
}
