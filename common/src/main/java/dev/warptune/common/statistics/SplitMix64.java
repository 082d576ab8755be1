package dev.warptune.common.statistics;

import dev.warptune.common.Internal;

/**
 * The hash of the SplitMix64 generator. Stored keys, seeded inputs and the order of a resumed search depend on its exact
 * bits, which Java's own generators do not promise to keep. Internal.
 */
@Internal
public final class SplitMix64 {
    /** 2^64 over the golden ratio. It is odd, so multiplying by it gives no two numbers the same product. */
    public static final long GAMMA = 0x9e3779b97f4a7c15L;

    private SplitMix64() {}

    public static long mix(long value) {
        long z = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }
}
