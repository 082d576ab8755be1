package dev.warptune.worker.devices;

import dev.warptune.worker.runner.DeviceFault;
import java.util.List;

/**
 * One thing that this machine has or lacks.
 *
 * @param fix empty when it is ok
 */
public record Finding(String subject, boolean ok, String detail, String fix) {
    public static Finding present(String subject, String detail) {
        return new Finding(subject, true, detail, "");
    }

    /** Splits a fault's message: the first sentence is the cause, and the rest is the fix. */
    public static Finding missing(String subject, DeviceFault fault) {
        List<String> parts = List.of(String.valueOf(fault.getMessage()).split("\\. (?=[A-Z])", 2));
        return new Finding(subject, false, parts.get(0), parts.size() > 1 ? parts.get(1) : "");
    }
}
