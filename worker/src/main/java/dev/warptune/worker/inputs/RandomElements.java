package dev.warptune.worker.inputs;

import dev.warptune.common.statistics.SplitMix64;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Fill;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;

/**
 * Element i of a random array is a function of the seed and i, so that any part can be made by itself. Arrays that are
 * neither sorted nor unique are made far faster on the device, by elements.h, which must agree with this.
 */
final class RandomElements {

    private RandomElements() {}

    /** @param salt 0 for the campaign's own inputs; any other value gives fresh ones */
    static LongUnaryOperator of(Argument.Array array, Fill.Random fill, long salt) {
        ElementType type = array.type();
        Uniform uniform = Uniform.of(type, fill, salt);
        long seed = uniform.seed();
        // A draw is an unsigned number, and a larger draw never gives a smaller element.
        LongUnaryOperator draw;
        LongUnaryOperator element;
        if (type.floating()) {
            double min = Double.longBitsToDouble(uniform.min());
            double max = Double.longBitsToDouble(uniform.max());
            draw = index -> SplitMix64.mix(seed + index * SplitMix64.GAMMA) >>> 11;
            element = drawn ->
                    Elements.round(type, Math.min(max, 2 * Math.fma(drawn * 0x1p-53, max / 2 - min / 2, min / 2)));
        } else {
            long min = uniform.min();
            long last = uniform.max() - min;
            draw = fill.unique()
                    ? index -> permute(index, last, seed)
                    : index -> upTo(last, seed + index * SplitMix64.GAMMA);
            element = drawn -> min + drawn;
        }
        if (!fill.sorted()) {
            return index -> element.applyAsLong(draw.applyAsLong(index));
        }
        long[] draws = new long[Math.toIntExact(array.length())];
        Arrays.parallelSetAll(draws, index -> draw.applyAsLong(index) + Long.MIN_VALUE);
        Arrays.parallelSort(draws);
        return index -> element.applyAsLong(draws[(int) index] - Long.MIN_VALUE);
    }

    static long salted(long seed, long salt) {
        return SplitMix64.mix(SplitMix64.mix(seed) + salt);
    }

    private static long upTo(long last, long state) {
        long mask = mask(last);
        for (long next = state; ; next = SplitMix64.mix(next) + SplitMix64.GAMMA) {
            long drawn = SplitMix64.mix(next) & mask;
            if (drawn + Long.MIN_VALUE <= last + Long.MIN_VALUE) {
                return drawn;
            }
        }
    }

    /** Cycle walking: each step is a bijection within the mask, so repeating it until the value is in range is too. */
    private static long permute(long index, long last, long seed) {
        long mask = mask(last);
        int shift = Math.max(1, Long.bitCount(mask) / 2);
        long value = index;
        do {
            for (int round = 1; round <= 4; round++) {
                long key = SplitMix64.mix(seed + round * SplitMix64.GAMMA);
                value = (value * (key | 1) + (key >>> 32)) & mask;
                value ^= value >>> shift;
            }
        } while (value + Long.MIN_VALUE > last + Long.MIN_VALUE);
        return value;
    }

    private static long mask(long last) {
        return last == 0 ? 0 : -1L >>> Long.numberOfLeadingZeros(last);
    }
}
