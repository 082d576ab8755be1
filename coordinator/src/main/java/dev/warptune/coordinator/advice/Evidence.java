package dev.warptune.coordinator.advice;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.campaign.Instance;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.workload.Argument;
import dev.warptune.coordinator.history.Verdict;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one size of a campaign. Whatever has not been compiled or measured is null or empty.
 *
 * @param idle parameters that were found to change neither code nor launch
 * @param zeroOutputs the outputs whose right answer is all zeros
 */
record Evidence(
        Campaign campaign,
        Instance instance,
        @Nullable Build best,
        @Nullable Build baseline,
        Set<String> idle,
        List<String> zeroOutputs,
        @Nullable Measured measured) {

    /** @param whole whether every variant of the space has a result */
    record Measured(
            DeviceKind kind,
            Census census,
            boolean whole,
            @Nullable Verdict verdict) {}

    /** The arguments that are arrays, and the constants. */
    Stream<Argument.Array> arrays() {
        return instance.workload().arrays();
    }

    /** Describes a trait of the winner or else of the baseline. The other variants lost, so they need no remedy. */
    Stream<String> ofBestElseBaseline(Predicate<Build> has, Function<Build, String> trait) {
        if (best != null && has.test(best)) {
            return Stream.of("the best variant (" + best.config() + ") " + trait.apply(best));
        }
        return baseline != null && has.test(baseline)
                ? Stream.of("the baseline (" + baseline.config() + ") " + trait.apply(baseline))
                : Stream.empty();
    }
}
