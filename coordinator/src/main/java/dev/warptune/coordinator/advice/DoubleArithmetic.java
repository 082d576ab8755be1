package dev.warptune.coordinator.advice;

import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import java.util.stream.Stream;

final class DoubleArithmetic {
    private DoubleArithmetic() {}

    static Stream<String> warnings(Evidence evidence) {
        boolean takesDoubles = Stream.<Argument>concat(
                        evidence.instance().workload().arguments().stream(), evidence.arrays())
                .anyMatch(argument -> argument.type() == ElementType.FLOAT64);
        return evidence.ofBestElseBaseline(
                build -> build.promotesFloats() && !takesDoubles,
                build -> "does double-precision arithmetic on floats, which most GPUs run many times slower. Unless you"
                        + " mean it to, write 0.9f for 0.9, and likewise for constants such as M_PI. Time both: it changes the registers too");
    }
}
