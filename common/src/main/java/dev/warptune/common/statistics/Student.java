package dev.warptune.common.statistics;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.math3.distribution.TDistribution;

/** Critical values of Student's t, remembered because each takes a root search and the stopping rule asks often. */
final class Student {
    /** More degrees of freedom than this change nothing that matters, and the limit keeps the cache small. */
    private static final int MAX_FREEDOM = 120;

    private static final Map<Key, Double> KNOWN = new ConcurrentHashMap<>();

    private record Key(int freedom, double tail) {}

    private Student() {}

    /** The multiple of a standard error that gives a two-sided 95% interval. */
    static double for95(int freedom) {
        return exceeded(freedom, 0.025);
    }

    /** The value that t exceeds with probability {@code tail}. */
    static double exceeded(int freedom, double tail) {
        return KNOWN.computeIfAbsent(
                new Key(Math.min(freedom, MAX_FREEDOM), tail),
                key -> -new TDistribution(null, key.freedom(), 1e-4).inverseCumulativeProbability(key.tail()));
    }
}
