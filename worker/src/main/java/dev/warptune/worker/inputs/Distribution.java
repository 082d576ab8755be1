package dev.warptune.worker.inputs;

import dev.warptune.common.Internal;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Fill;
import java.util.Optional;

/** A random fill as a device takes it. */
@Internal
public sealed interface Distribution permits Uniform, Normal {
    /**
     * Empty for a fill that only the host can make.
     *
     * @param salt 0 for the campaign's own inputs; any other value gives fresh ones
     */
    static Optional<Distribution> of(Argument.Array array, long salt) {
        if (array.fill() instanceof Fill.Normal normal) {
            return Optional.of(Normal.of(array.type(), normal, salt));
        }
        return array.fill() instanceof Fill.Random random && !random.sorted() && !random.unique()
                ? Optional.of(Uniform.of(array.type(), random, salt))
                : Optional.empty();
    }

    ElementType type();

    long seed();

    /** The number that elements.h has for this distribution. */
    int shape();

    /** The bits of its first parameter, as elements.h takes it. */
    long first();

    long second();
}
