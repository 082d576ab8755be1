package dev.warptune.coordinator.explain;

import org.apache.commons.math3.special.Beta;

/**
 * A sum of squares that some terms explain, set against the variance that nothing does.
 *
 * @param terms the degrees of freedom of the sum
 * @param freedom those of the variance
 */
record ExplainedVariance(double explained, int terms, double variance, int freedom) {
    /** Strict, since a campaign has many parameters and many more pairs. */
    private static final double BY_CHANCE = 1e-3;

    /** For a variance that is known from repeated samples, rather than estimated from what a fit leaves. */
    static final int KNOWN = 1_000;

    /** Less what so many terms would explain of mere noise. */
    double net() {
        return Math.max(0, explained - terms * variance);
    }

    /** By Fisher's test. */
    boolean convincing() {
        if (terms < 1 || freedom < 1 || net() <= 0) {
            return false;
        }
        double left = freedom * variance;
        return Beta.regularizedBeta(left / (left + explained), freedom / 2.0, terms / 2.0) < BY_CHANCE;
    }
}
