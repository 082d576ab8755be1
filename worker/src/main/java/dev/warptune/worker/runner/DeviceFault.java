package dev.warptune.worker.runner;

/** A GPU that is broken or full, a compiler that is gone, a full disk: a failure that is no variant's doing. */
public final class DeviceFault extends Exception {
    public DeviceFault(String message) {
        super(message);
    }

    public DeviceFault(String message, Throwable cause) {
        super(message, cause);
    }
}
