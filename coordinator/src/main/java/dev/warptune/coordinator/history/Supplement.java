package dev.warptune.coordinator.history;

import dev.warptune.common.config.Config;
import java.util.List;
import java.util.Objects;

/**
 * Makes a run measure only these configs, all of them in its final round, and add them to an earlier run's results.
 *
 * @param of the id of that run
 */
public record Supplement(String of, List<Config> configs) {
    private static final int MOST_CONFIGS = 256;

    public Supplement {
        Objects.requireNonNull(of, "of");
        configs = List.copyOf(Objects.requireNonNull(configs, "configs"));
        if (configs.size() > MOST_CONFIGS) {
            throw new IllegalArgumentException("a fill has at most " + MOST_CONFIGS + " configs");
        }
    }
}
