package dev.warptune.common.campaign.definition;

import dev.warptune.common.problem.Problem;

/** Limits the steps of all the expressions of one campaign. Each evaluation is bounded, but there may be very many. */
public final class EvaluationBudget {
    private static final long MAX_STEPS = 20_000_000;

    private long steps;

    /** @param origin the place that starts the error message */
    public void add(long more, String origin) {
        steps += more;
        if (steps > MAX_STEPS) {
            throw Problem.badInput(origin
                    + ": over all sizes and the search for a baseline, the expressions take more than the limit of "
                    + MAX_STEPS + " steps");
        }
    }
}
