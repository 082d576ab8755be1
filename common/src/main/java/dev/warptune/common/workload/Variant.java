package dev.warptune.common.workload;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.config.Config;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;

/**
 * One config at one size, ready to compile and launch.
 *
 * @param scalars in the arguments' order, the {@link Argument#numbers} of each: a value within its type's range for a
 *     scalar, and a length for a scratch array
 * @param steps empty unless the kernel has steps. Then {@code launch} and {@code scalars} are those of the first.
 */
public record Variant(
        Config config,
        Launch launch,
        List<BigDecimal> scalars,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<StepLaunch> steps) {
    public Variant {
        scalars = List.copyOf(scalars);
        steps = List.copyOf(Objects.requireNonNullElse(steps, List.of()));
    }

    public Variant(Config config, Launch launch, List<BigDecimal> scalars) {
        this(config, launch, scalars, List.of());
    }

    /** Every launch of one run, in order. */
    public List<StepLaunch> launches() {
        return steps.isEmpty() ? List.of(new StepLaunch(0, launch, scalars)) : steps;
    }
}
