package dev.warptune.coordinator.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.workload.Launch;
import org.jspecify.annotations.Nullable;

/**
 * What the campaign file says of one variant.
 *
 * @param launch null for C
 * @param bytes that one run moves, if the file gives them
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Work(@Nullable Launch launch, @Nullable Double bytes) {
    public static final Work UNKNOWN = new Work(null, null);
}
