package dev.warptune.cli.terminal;

import dev.warptune.common.Internal;

/** The program that runs this command for its own user, as the Python package does. WARPTUNE_CLIENT has its process id. */
@Internal
public final class Client {
    /** Marks a line of progress, which the client draws over the one before. */
    static final String PROGRESS = "progress: ";

    private static final String PROCESS = System.getenv().getOrDefault("WARPTUNE_CLIENT", "");

    private Client() {}

    static boolean present() {
        return PROCESS.matches("\\d{1,9}");
    }

    /** If the client is killed, this process stops as at SIGTERM, and so frees the devices and the store. */
    public static void stopWhenGone(int exitStatus) {
        if (present()) {
            ProcessHandle.of(Long.parseLong(PROCESS)).ifPresent(client -> {
                var unused = client.onExit().thenRun(() -> System.exit(exitStatus));
            });
        }
    }
}
