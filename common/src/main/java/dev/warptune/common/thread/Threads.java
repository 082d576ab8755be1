package dev.warptune.common.thread;

public final class Threads {
    private Threads() {}

    @FunctionalInterface
    public interface Task {
        void run() throws InterruptedException;
    }

    /** Starts a daemon thread, which an interrupt ends quietly. */
    public static Thread start(String name, Task task) {
        Thread thread = new Thread(
                () -> {
                    try {
                        task.run();
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    }
                },
                "warptune-" + name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
