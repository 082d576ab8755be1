package dev.warptune.coordinator.advice;

import dev.warptune.common.outcome.Status;
import java.util.Arrays;
import java.util.OptionalDouble;

/** For each value of one parameter, by its place among them, what became of the variants that have it. */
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

    /** The cost stays, since the next lowest is not kept. */
    void retractPass(int value) {
        passed[value]--;
    }

    long passed(int value) {
        return passed[value];
    }

    long wrong(int value) {
        return wrong[value];
    }

    /** In screening. Infinite when none passed. */
    double leastCost(int value) {
        return passed[value] == 0 ? Double.POSITIVE_INFINITY : leastCost[value];
    }
}
