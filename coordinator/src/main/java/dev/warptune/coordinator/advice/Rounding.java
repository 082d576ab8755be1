package dev.warptune.coordinator.advice;

import java.util.stream.Stream;

/** Warns that wrong results may come only from rounding in another order. */
final class Rounding {
    private Rounding() {}

    static Stream<String> warnings(Evidence evidence) {
        long count =
                evidence.measured() == null ? 0 : evidence.measured().census().nearlyRight();
        return count == 0
                ? Stream.empty()
                : Stream.of(count + (count == 1 ? " wrong result differs" : " wrong results differ")
                        + " from the right answer so little that it may be rounding. If it is, raise atol or rtol under"
                        + " verify; each result's message gives an atol that it would pass");
    }
}
