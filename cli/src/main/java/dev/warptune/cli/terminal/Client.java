package dev.warptune.cli.terminal;

import dev.warptune.common.Internal;

/** The program that runs this command for its own user, as the Python package does. WARPTUNE_CLIENT has its process id. */
@Internal
public final class Client {
    private static final String PROCESS = System.getenv().getOrDefault("WARPTUNE_CLIENT", "");

    private Client() {}

    static boolean present() {
        return PROCESS.matches("\\d{1,9}");
    }

    /** Marks each line, so that a client can tell it from what a campaign's Python functions print. */
    static String marked(String mark, String text) {
        return present() ? mark + text.replace("\n", "\n" + mark) : text;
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
