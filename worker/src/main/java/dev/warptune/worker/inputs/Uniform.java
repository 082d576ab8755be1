package dev.warptune.worker.inputs;

import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Fill;

/**
 * A random fill as a device takes it. The bounds are the bits of a double for a floating-point type, and otherwise those
 * of a 64-bit integer.
 */
public record Uniform(ElementType type, long seed, long min, long max) implements Distribution {
    /** @param salt 0 for the campaign's own inputs; any other value gives fresh ones */
    public static Uniform of(ElementType type, Fill.Random fill, long salt) {
        ElementType wide = type.floating() ? ElementType.FLOAT64 : ElementType.INT64;
        return new Uniform(
                type,
                RandomElements.salted(fill.seed(), salt),
                Elements.bits(wide, fill.min()),
                Elements.bits(wide, fill.max()));
    }

    @Override
    public int shape() {
        return 0;
    }

    @Override
    public long first() {
        return min;
    }

    @Override
    public long second() {
        return max;
    }
}
