package dev.warptune.coordinator.advice;

import dev.warptune.common.content.Hash;
import dev.warptune.common.workload.Argument;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

final class ZeroOutputs {
    private ZeroOutputs() {}

    static Stream<String> warnings(Evidence evidence) {
        List<Argument.Array> outputs =
                evidence.arrays().filter(array -> array.output() != null).toList();
        List<Argument.Array> zero =
                outputs.stream().filter(array -> zero(evidence, array)).toList();
        // A single zero beside non-zero outputs is probably an error flag or a count, and rightly zero.
        String names = zero.stream()
                .filter(array -> array.length() > 1 || zero.size() == outputs.size())
                .map(Argument.Array::name)
                .collect(Collectors.joining(", "));
        if (names.isEmpty()) {
            return Stream.empty();
        }
        return Stream.of(
                "the reference output is all zero in " + names + ", so verification there can hardly tell a right"
                        + " variant from a wrong one. Check the inputs, the scalars and the reference's launch");
    }

    private static boolean zero(Evidence evidence, Argument.Array array) {
        Hash expected = array.output() == null ? null : array.output().expected();
        return evidence.zeroOutputs().contains(array.name())
                || (expected != null && evidence.campaign().allZero(expected));
    }
}
