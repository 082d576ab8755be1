package dev.warptune.coordinator.advice;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.campaign.Instance;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.coordinator.history.Verdict;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one place where warnings are registered. Each warning says what was seen, why it matters and what to do. */
public final class Warnings {
    private static final List<Function<Evidence, Stream<String>>> ALL =
            List.of(
                    evidence -> evidence.campaign().remarks().caveats().stream(),
                    evidence -> evidence
                            .campaign()
                            .language()
                            .dialect()
                            .unoptimised(evidence.instance().workload().kernel().options())
                            .stream(),
                    NoOutput::warnings,
                    ZeroInputs::warnings,
                    ZeroOutputs::warnings,
                    Rounding::warnings,
                    WrongByParameter::warnings,
                    TooShort::warnings,
                    DoubleArithmetic::warnings,
                    Spills::warnings,
                    IdleParameter::warnings,
                    EdgeOfRange::warnings);

    private Warnings() {}

    /**
     * The warnings that need no device, for all sizes.
     *
     * @param baseline null unless it was compiled
     * @param idle parameters that were found to change neither code nor launch
     */
    public static List<String> ofFile(Campaign campaign, @Nullable Build baseline, Set<String> idle) {
        if (!campaign.hasKernel()) {
            // The kernel was left out with its arguments and options, so there is nothing to judge.
            return campaign.remarks().caveats();
        }
        return campaign.instances().stream()
                .flatMap(instance ->
                        of(new Evidence(campaign, instance, null, baseline, idle, List.of(), null)).stream())
                .distinct()
                .toList();
    }

    public static List<String> beforeRunning(Campaign campaign, Instance instance, DeviceKind kind) {
        return kind.replayed()
                ? campaign.remarks().caveats()
                : of(new Evidence(campaign, instance, null, null, Set.of(), List.of(), null));
    }

    /**
     * Includes the warnings of {@link #beforeRunning}, in the same words.
     *
     * @param whole whether every variant of the space has a result
     * @param verdict null unless a final round gave one
     */
    public static List<String> afterRunning(
            Campaign campaign, DeviceKind kind, Census census, boolean whole, @Nullable Verdict verdict) {
        Evidence evidence = new Evidence(
                campaign,
                census.instance(),
                verdict == null ? null : census.build(verdict.best()),
                verdict == null ? null : census.build(verdict.baseline()),
                whole ? census.idleParameters() : Set.of(),
                census.zeroOutputs(),
                new Evidence.Measured(kind, census, whole, verdict));
        // A recording did not come from this campaign's source, options or inputs.
        return kind.replayed()
                ? Stream.of(
                                campaign.remarks().caveats().stream(),
                                WrongByParameter.warnings(evidence),
                                EdgeOfRange.warnings(evidence))
                        .flatMap(Function.identity())
                        .toList()
                : of(evidence);
    }

    private static List<String> of(Evidence evidence) {
        return ALL.stream().flatMap(warning -> warning.apply(evidence)).toList();
    }
}
