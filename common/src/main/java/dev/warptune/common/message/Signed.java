package dev.warptune.common.message;

import java.util.Objects;

/**
 * A report as it travels.
 *
 * @param worker the id in its heartbeats
 * @param card the host and the device's label there, which outlast the worker
 */
public record Signed(String worker, String card, Report report) {
    public Signed {
        Objects.requireNonNull(worker, "worker");
        Objects.requireNonNull(card, "card");
        Objects.requireNonNull(report, "report");
    }
}
