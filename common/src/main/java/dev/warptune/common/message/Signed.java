package dev.warptune.common.message;

import java.util.Objects;

/**
 * A report with its sender.
 *
 * @param worker the id in the sender's heartbeats
 * @param card the host and the device's label there, which stay the same when a worker restarts
 */
public record Signed(String worker, String card, Report report) {
    public Signed {
        Objects.requireNonNull(worker, "worker");
        Objects.requireNonNull(card, "card");
        Objects.requireNonNull(report, "report");
    }
}
