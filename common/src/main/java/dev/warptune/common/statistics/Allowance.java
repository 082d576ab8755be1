package dev.warptune.common.statistics;

/**
 * How much more than the winner a config may cost and still count as within a percentage of it. Both parts are shares
 * of the winner's cost.
 *
 * @param noise how far another measurement may put the same config from where this one did
 */
public record Allowance(double share, double noise) {
    /** A run of several sizes checks the finalists that may be handed out at this percentage. */
    public static final double CHECKED_PERCENT = 3;

    /** 1 + 0.1 and 110 / 100 are the same limit, however they round. */
    private static final double ROUNDING = 1e-12;

    /** For figures that are the same whenever they are read, as a recording's are. */
    public static Allowance exact(double percent) {
        return new Allowance(percent / 100, 0);
    }

    /**
     * The noise counts for at most half the allowance, so that a noisy machine cannot make the percentage meaningless.
     *
     * @param cost the winner's
     * @param launched whether it is a GPU's launch, whose time cannot be told more finely than it repeats
     */
    public static Allowance measured(double percent, Estimate cost, double timeUs, boolean launched) {
        double share = Math.max(percent / 100, launched && percent > 0 ? Estimate.GPU_PROCESS_US / timeUs : 0);
        return new Allowance(share, Math.min(share / 2, cost.high() / cost.value() - 1));
    }

    public boolean admits(double slowdown) {
        return slowdown <= 1 + share + ROUNDING;
    }

    /** Whether it would be within the allowance even if this measurement had flattered it. */
    public boolean clearlyAdmits(double slowdown) {
        return admits(slowdown + noise);
    }

    /** Whether noise alone may have put it beyond the allowance. */
    public boolean mayAdmit(double slowdown) {
        return admits(slowdown - noise);
    }

    /** No slowdown above this passes any of the tests. */
    public double limit() {
        return 1 + share + noise + ROUNDING;
    }
}
