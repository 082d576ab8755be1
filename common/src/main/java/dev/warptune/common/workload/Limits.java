package dev.warptune.common.workload;

import java.time.Duration;

/**
 * Deadlines. They decide only whether a variant times out, so they are not part of a result's key.
 *
 * @param compile for one variant
 * @param run for one launch
 */
public record Limits(Duration compile, Duration run) {
    public static final Limits DEFAULT = new Limits(Duration.ofSeconds(120), Duration.ofSeconds(10));
}
