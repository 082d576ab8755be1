package dev.warptune.coordinator.query;

import dev.warptune.common.outcome.Status;
import org.jspecify.annotations.Nullable;

/**
 * One config on one device.
 *
 * @param status null if it was never measured there
 * @param slowdown against that device's own best, under the campaign's objective; null unless it passed
 * @param screened whether the time is only from screening, and no final round has measured it
 */
public record Cell(
        String device,
        @Nullable Status status,
        @Nullable Double timeUs,
        @Nullable Double slowdown,
        boolean screened) {}
