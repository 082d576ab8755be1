package dev.warptune.worker.pipeline;

import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.workload.Argument;
import dev.warptune.worker.measure.Probe;
import dev.warptune.worker.runner.DeviceFault;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The probes of a device's own process, for one workload. Each gives the failure, by index, for the entries that fail it.
 *
 * @param trusted whether the reference is known to run at this size
 */
record Probes(ExclusiveDevice exclusive, JobSetup plan, boolean trusted) {

    Map<Long, Outcome.Failed> outputs(List<CompiledEntry> entries, long salt)
            throws NoReference, DeviceFault, InterruptedException {
        return run(entries, new Probe(Probe.Kind.OUTPUTS, null, salt, null));
    }

    /** Also verifies the outputs as screening does. */
    Map<Long, Outcome.Failed> poisonedGuards(List<CompiledEntry> entries)
            throws NoReference, DeviceFault, InterruptedException {
        return run(entries, Probe.of(Probe.Kind.POISONED_GUARDS, null));
    }

    /** The indices of the entries whose results depend on the initial contents of {@code output}. */
    Set<Long> needingContentsOf(Argument.Array output, List<CompiledEntry> entries)
            throws NoReference, DeviceFault, InterruptedException {
        return run(entries, Probe.of(Probe.Kind.INITIAL_CONTENTS, output.name()))
                .keySet();
    }

    /** The outputs that the reference reads, or leaves partly unwritten. */
    Set<String> contentsThatTheReferenceNeeds() throws NoReference, DeviceFault, InterruptedException {
        Set<String> names = new HashSet<>();
        for (Argument.Array output : outputs()) {
            if (!needingContentsOf(output, plan.reference().stream().toList()).isEmpty()) {
                names.add(output.name());
            }
        }
        return names;
    }

    List<Argument.Array> outputs() {
        return arrays().filter(array -> array.output() != null).toList();
    }

    /** A launch error here says that the probe could not be made. */
    Map<Long, Outcome.Failed> unmappedPages(List<CompiledEntry> entries)
            throws NoReference, DeviceFault, InterruptedException {
        Map<Long, Outcome.Failed> failures = new HashMap<>();
        for (Probe.Kind side : List.of(Probe.Kind.UNMAPPED_AFTER, Probe.Kind.UNMAPPED_BEFORE)) {
            List<CompiledEntry> left = entries.stream()
                    .filter(entry -> !failures.containsKey(entry.index()))
                    .toList();
            Map<Long, Outcome.Failed> faults = run(left, Probe.of(side, null));
            for (CompiledEntry entry : left) {
                Outcome.Failed fault = faults.get(entry.index());
                if (fault != null) {
                    failures.put(
                            entry.index(), fault.status() == Status.LAUNCH_ERROR ? fault : located(entry, side, fault));
                }
            }
        }
        // Where the device cannot unmap pages, wide guards still find stray writes.
        run(
                        entries.stream()
                                .filter(entry -> failures.containsKey(entry.index())
                                        && failures.get(entry.index()).status() == Status.LAUNCH_ERROR)
                                .toList(),
                        Probe.of(Probe.Kind.WIDE_GUARDS, null))
                .forEach(failures::put);
        return failures;
    }

    /** Finds which array was overrun, by putting the unmapped page beside one array at a time. */
    private Outcome.Failed located(CompiledEntry entry, Probe.Kind side, Outcome.Failed fault)
            throws NoReference, DeviceFault, InterruptedException {
        String array = "an array";
        for (Argument argument : plan.job().workload().arguments()) {
            if ((argument instanceof Argument.Scratch || !argument.arrays().isEmpty())
                    && !run(List.of(entry), Probe.of(side, argument.name())).isEmpty()) {
                array = argument.name();
                break;
            }
        }
        return new Outcome.Failed(
                fault.status(),
                fault.phase(),
                "reads " + (side == Probe.Kind.UNMAPPED_AFTER ? "past the end" : "before the start") + " of " + array
                        + ": with an unmapped page there, " + fault.message());
    }

    private Stream<Argument.Array> arrays() {
        return plan.job().workload().arguments().stream()
                .filter(argument -> !(argument instanceof Argument.Scratch))
                // The alternatives of an array share its name, by which a probe finds the one that a variant takes.
                .flatMap(argument -> argument.arrays().stream().limit(1));
    }

    private Map<Long, Outcome.Failed> run(List<CompiledEntry> entries, Probe probe)
            throws NoReference, DeviceFault, InterruptedException {
        return exclusive.probe(plan, entries, probe, trusted);
    }
}
