package dev.warptune.coordinator.advice;

import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.Fill;
import java.util.List;
import java.util.stream.Stream;

final class ZeroInputs {
    private ZeroInputs() {}

    static Stream<String> warnings(Evidence evidence) {
        // An array of one element is really a scalar, and a range of 0 to 0 beside real data is deliberate.
        boolean noData = evidence.arrays().allMatch(array -> blank(evidence, array) || drawnAsZero(array));
        List<String> names = evidence.arrays()
                .filter(array -> array.output() == null && array.length() > 1)
                .filter(array -> noData || blank(evidence, array))
                .map(Argument.Array::name)
                .toList();
        if (names.isEmpty()) {
            return Stream.empty();
        }
        return Stream.of((names.size() == 1
                        ? "the input " + names.get(0) + " is"
                        : "the inputs " + String.join(", ", names) + " are")
                + " all zero, so a variant that reads the wrong elements would still pass, and zeros can time differently"
                + " from real data. Use fill: random, or a file of real data");
    }

    private static boolean blank(Evidence evidence, Argument.Array array) {
        return array.fill() instanceof Fill.Zeros
                || (array.fill() instanceof Fill.File file
                        && evidence.campaign().allZero(file.npy()));
    }

    private static boolean drawnAsZero(Argument.Array array) {
        return array.fill() instanceof Fill.Random random
                && random.min().signum() == 0
                && random.max().signum() == 0;
    }
}
