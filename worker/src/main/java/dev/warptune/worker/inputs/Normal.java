package dev.warptune.worker.inputs;

import dev.warptune.common.Internal;
import dev.warptune.common.statistics.SplitMix64;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Fill;

/** Devices may differ in the last bit of a logarithm, and so, very rarely, in the last bit of an element. */
@Internal
public record Normal(ElementType type, long seed, double mean, double deviation) implements Distribution {
    static Normal of(ElementType type, Fill.Normal fill, long salt) {
        return new Normal(type, RandomElements.salted(fill.seed(), salt), fill.mean(), fill.deviation());
    }

    @Override
    public int shape() {
        return 1;
    }

    @Override
    public long first() {
        return Double.doubleToRawLongBits(mean);
    }

    @Override
    public long second() {
        return Double.doubleToRawLongBits(deviation);
    }

    /** Marsaglia's polar method, as in elements.h. */
    long element(long index) {
        for (long drawn = SplitMix64.mix(seed + index * SplitMix64.GAMMA);
                ;
                drawn = SplitMix64.mix(drawn + SplitMix64.GAMMA)) {
            double x = (int) drawn * 0x1p-31;
            double y = (int) (drawn >> 32) * 0x1p-31;
            double square = Math.fma(x, x, y * y);
            if (square > 0 && square < 1) {
                double value = Math.fma(x * Math.sqrt(-2 * Math.log(square) / square), deviation, mean);
                return Elements.round(type, Math.max(-type.largestFloat(), Math.min(type.largestFloat(), value)));
            }
        }
    }
}
