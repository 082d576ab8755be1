package dev.warptune.coordinator.exchange;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Finds the variants that a file lists more than once, using 8 bytes for each entry. With ten million distinct
 * variants, the chance that two share a 64-bit fingerprint is 1 in 370,000.
 */
final class DuplicateFinder {
    private final long[] repeated;
    private final int[] surplus;

    /** @param fingerprints one for each entry; they are sorted in place */
    DuplicateFinder(long[] fingerprints) {
        Arrays.sort(fingerprints);
        repeated = IntStream.range(1, fingerprints.length)
                .filter(at -> fingerprints[at] == fingerprints[at - 1]
                        && (at == 1 || fingerprints[at] != fingerprints[at - 2]))
                .mapToLong(at -> fingerprints[at])
                .toArray();
        surplus = new int[repeated.length];
        for (int at = 1; at < fingerprints.length; at++) {
            if (fingerprints[at] == fingerprints[at - 1]) {
                surplus[Arrays.binarySearch(repeated, fingerprints[at])]++;
            }
        }
    }

    /** Hashes only the values, since all entries of a file have the same parameters. */
    static long fingerprint(Config config) {
        long hash = 0;
        for (Value value : config.values().values()) {
            String text = value.toString();
            for (int at = 0; at < text.length(); at++) {
                hash = mixed(hash + text.charAt(at));
            }
            hash = mixed(hash - (value instanceof Value.Word ? 1 : 2));
        }
        return hash;
    }

    /** How many entries have a later one for the same variant. */
    int count() {
        return Arrays.stream(surplus).sum();
    }

    /** A predicate for one pass over the same entries: true for the last entry of each variant. */
    Predicate<Config> lastOfEach() {
        int[] left = surplus.clone();
        return config -> {
            int place = repeated.length == 0 ? -1 : Arrays.binarySearch(repeated, fingerprint(config));
            return place < 0 || left[place]-- == 0;
        };
    }

    private static long mixed(long seed) {
        return new SplittableRandom(seed).nextLong();
    }
}
