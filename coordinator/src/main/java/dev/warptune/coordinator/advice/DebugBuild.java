package dev.warptune.coordinator.advice;

import dev.warptune.common.workload.Language;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class DebugBuild {
    private static final Set<String> DEBUG = Set.of("-G", "--device-debug");

    /** With this, -G leaves the optimiser on. */
    private static final Pattern OPTIMISED = Pattern.compile("--?dopt\\b.*");

    private DebugBuild() {}

    static Stream<String> warnings(Evidence evidence) {
        List<String> options = evidence.instance().workload().kernel().options();
        if (evidence.campaign().language() != Language.CUDA
                || options.stream().noneMatch(DEBUG::contains)
                || options.stream().anyMatch(OPTIMISED.asMatchPredicate())) {
            return Stream.empty();
        }
        return Stream.of("-G turns the optimiser off, so the times and the winner are not those of a release build."
                + " Remove it from kernel.options; -lineinfo gives a profiler its line numbers");
    }
}
