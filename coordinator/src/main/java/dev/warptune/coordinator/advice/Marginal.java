package dev.warptune.coordinator.advice;

import dev.warptune.common.outcome.Status;
import java.util.Arrays;
import java.util.OptionalDouble;

/** The results of the variants that have each value of one parameter, indexed by the value's position. */
final class Marginal {
    private final long[] passed;
    private final long[] wrong;
    private final double[] leastCost;

    Marginal(int values) {
        passed = new long[values];
        wrong = new long[values];
        leastCost = new double[values];
        Arrays.fill(leastCost, Double.POSITIVE_INFINITY);
    }

    void add(int value, Status status, OptionalDouble cost) {
        passed[value] += status == Status.PASSED ? 1 : 0;
        wrong[value] += status == Status.WRONG_RESULT ? 1 : 0;
        leastCost[value] = Math.min(leastCost[value], cost.orElse(Double.POSITIVE_INFINITY));
    }

    /** Leaves the lowest cost unchanged, because the second lowest is not kept. */
    void retractPass(int value) {
        passed[value]--;
    }

    long passed(int value) {
        return passed[value];
    }

    long wrong(int value) {
        return wrong[value];
    }

    /** The lowest screening cost of a variant with this value. Infinite when none passed. */
    double leastCost(int value) {
        return passed[value] == 0 ? Double.POSITIVE_INFINITY : leastCost[value];
    }
}
