package dev.warptune.coordinator.explain;

import org.apache.commons.math3.special.Beta;

/**
 * A sum of squares that some terms explain, compared with the residual variance.
 *
 * @param terms the degrees of freedom of the sum
 * @param freedom the degrees of freedom of the variance
 */
record ExplainedVariance(double explained, int terms, double variance, int freedom) {
    /** The significance level. It is strict, since a campaign has many parameters and many more pairs. */
    private static final double BY_CHANCE = 1e-3;

    /** The degrees of freedom of a variance that is known from repeated samples, not estimated from residuals. */
    static final int KNOWN = 1_000;

    /** The explained sum, minus what this many terms would explain of pure noise. */
    double net() {
        return Math.max(0, explained - terms * variance);
    }

    /** Whether the F-test is significant. */
    boolean convincing() {
        if (terms < 1 || freedom < 1 || net() <= 0) {
            return false;
        }
        double left = freedom * variance;
        return Beta.regularizedBeta(left / (left + explained), freedom / 2.0, terms / 2.0) < BY_CHANCE;
    }
}
