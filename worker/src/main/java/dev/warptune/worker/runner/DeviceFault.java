package dev.warptune.worker.runner;

/** A failure that no variant caused, such as a broken or full GPU, a missing compiler or a full disk. */
public final class DeviceFault extends Exception {
    public DeviceFault(String message) {
        super(message);
    }

    public DeviceFault(String message, Throwable cause) {
        super(message, cause);
    }
}
