package dev.warptune.common.message;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a heartbeat.
 *
 * @param queue null until the queue of the worker's kind of device exists
 * @param abandon those of the worker's jobs that nobody waits for any more
 */
public record Assignment(@Nullable QueueAddress queue, List<Job.Id> abandon) {}
