package dev.warptune.common.space;

import dev.warptune.common.statistics.SplitMix64;

/** A seeded shuffle of 0 to size - 1 that stores nothing: a Feistel network, applied until it lands in range. */
final class Permutation {
    private static final int ROUNDS = 8;

    /** Narrower Feistel halves reach only a few of the possible orders, and unevenly. */
    private static final int MIN_HALF_BITS = 4;

    private final long size;
    private final int halfBits;
    private final long[] keys = new long[ROUNDS];

    Permutation(long size, long seed) {
        this.size = size;
        halfBits = Math.max(MIN_HALF_BITS, (Long.SIZE - Long.numberOfLeadingZeros(size) + 1) / 2);
        for (int round = 0; round < ROUNDS; round++) {
            keys[round] = SplitMix64.mix(SplitMix64.mix(seed) + round + 1);
        }
    }

    long at(long position) {
        long mask = (1L << halfBits) - 1;
        long value = position;
        do {
            long left = value >>> halfBits;
            long right = value & mask;
            for (long key : keys) {
                long mixed = left ^ (SplitMix64.mix(right ^ key) & mask);
                left = right;
                right = mixed;
            }
            value = left << halfBits | right;
        } while (Long.compareUnsigned(value, size) >= 0);
        return value;
    }
}
