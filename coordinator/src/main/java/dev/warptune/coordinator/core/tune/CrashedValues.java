package dev.warptune.coordinator.core.tune;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Spares a search for a stand-in most of its crashes, which take a second each. After a few, a variant is tried only if
 * one of its values has been in none. So where one value avoids the crash, the best variant that has it is still found.
 */
final class CrashedValues {
    private static final int ALWAYS_TRIED = 4;

    private final Set<Map.Entry<String, Value>> values = new HashSet<>();
    private final int crashes;

    CrashedValues(List<Config> crashed) {
        crashes = crashed.size();
        crashed.forEach(config -> values.addAll(config.values().entrySet()));
    }

    /** Whether to try the variant. Later calls take it that this one crashes too. */
    boolean admit(Config config) {
        return crashes < ALWAYS_TRIED || values.addAll(config.values().entrySet());
    }
}
