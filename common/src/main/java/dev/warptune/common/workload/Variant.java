package dev.warptune.common.workload;

import dev.warptune.common.config.Config;
import java.math.BigDecimal;
import java.util.List;

/**
 * One config at one size, ready to compile and launch.
 *
 * @param scalars a value for each scalar argument, in order, within its type's range
 */
public record Variant(Config config, Launch launch, List<BigDecimal> scalars) {
    public Variant {
        scalars = List.copyOf(scalars);
    }
}
