package dev.warptune.common.workload;

import dev.warptune.common.config.Config;
import java.math.BigDecimal;
import java.util.List;

/**
 * One config at one size, ready to compile and launch.
 *
 * @param scalars in the arguments' order, a value within its type's range for each scalar, and a length for each
 *     scratch array
 */
public record Variant(Config config, Launch launch, List<BigDecimal> scalars) {
    public Variant {
        scalars = List.copyOf(scalars);
    }
}
