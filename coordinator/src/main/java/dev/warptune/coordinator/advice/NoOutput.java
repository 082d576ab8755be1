package dev.warptune.coordinator.advice;

import java.util.stream.Stream;

final class NoOutput {
    private NoOutput() {}

    static Stream<String> warnings(Evidence evidence) {
        return evidence.arrays().anyMatch(array -> array.output() != null)
                ? Stream.empty()
                : Stream.of("no argument is an output, so nothing is verified, and a variant that writes to an array"
                        + " fails for changing an input. Add output: true to the arrays that the kernel writes");
    }
}
