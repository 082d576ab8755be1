package dev.warptune.coordinator.query;

import dev.warptune.common.Internal;
import dev.warptune.common.config.Config;
import java.util.List;
import java.util.Objects;

/**
 * A config that may serve at sizes that were not tuned.
 *
 * @param timeUs at the size that was tuned
 * @param requires expressions over parameters and sizes, all of which are true where the campaign allows the config
 */
@Internal
public record Alternative(Config config, double timeUs, List<String> requires) {
    public Alternative {
        Objects.requireNonNull(config, "config");
        requires = List.copyOf(requires);
    }
}
