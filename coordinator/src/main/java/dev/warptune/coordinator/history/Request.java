package dev.warptune.coordinator.history;

import dev.warptune.common.campaign.Submission;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A campaign as someone asked for it. Strategy, budget and seed are null where the file's own apply.
 *
 * @param fresh measure everything anew, whatever the store holds
 * @param on architectures or parts of device names; empty for every device that can run it
 */
public record Request(
        Submission submission,
        @Nullable String strategy,
        @Nullable String budget,
        @Nullable Long seed,
        boolean fresh,
        List<String> on) {
    public Request {
        Objects.requireNonNull(submission, "submission");
        on = List.copyOf(Objects.requireNonNullElse(on, List.of()));
    }
}
