package dev.warptune.worker.pipeline;

import dev.warptune.common.message.Checking;
import dev.warptune.common.outcome.FinalistCheck;
import dev.warptune.common.outcome.Findings;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.Fill;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.runner.DeviceFault;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs every {@link FinalistCheck} on a job's variants. The caller must hold the device throughout. */
final class CheckJob {
    private final ExclusiveDevice exclusive;
    private final CompiledJob.Compilers compilers;
    private final CompiledJob job;
    private final Checking checking;
    private final Probes probes;
    private final Map<Long, FindingsDraft> drafts = new TreeMap<>();

    CheckJob(ExclusiveDevice exclusive, CompiledJob.Compilers compilers, CompiledJob job, Checking checking) {
        this.exclusive = exclusive;
        this.compilers = compilers;
        this.job = job;
        this.checking = checking;
        probes = new Probes(exclusive, job.plan(), true);
        job.plan().job().entries().forEach(entry -> drafts.put(entry.index(), new FindingsDraft()));
        job.failures().forEach((index, failure) -> draft(index).reject(failure));
    }

    /** @param sanitizer null where it is not wanted or not installed
     * @param whyUnsanitized for that case */
    Map<Long, Findings> run(Sanitizer.@Nullable Lease sanitizer, String whyUnsanitized)
            throws NoReference, DeviceFault, InterruptedException {
        Sanitizer.Checks tools = sanitizer == null ? null : sanitizer.start(compilers, job);
        Workload workload = job.plan().job().workload();
        Map<Long, Outcome.Failed> onFreshInputs = workload.takesFreshInputs()
                ? probes.outputs(standing(), job.plan().job().seed() | 1)
                : Map.of();
        Map<Long, Outcome.Failed> betweenGuards = probes.poisonedGuards(standing());
        // The sanitizer goes first, because it names the cause and the line.
        if (tools == null) {
            FinalistCheck.sanitized().forEach(check -> cannotMake(check, whyUnsanitized));
        } else {
            tools.finish(drafts);
        }
        note(FinalistCheck.FRESH_INPUTS, onFreshInputs);
        if (!workload.takesFreshInputs()) {
            cannotMake(
                    FinalistCheck.FRESH_INPUTS,
                    workload.hasAnswerFile() && workload.generated() == null
                            ? "the right answer comes from a file"
                            : "no input is random");
        }
        note(FinalistCheck.STRAY_READS, betweenGuards);
        checkUnmappedPages();
        Set<String> neededByReference = probes.contentsThatTheReferenceNeeds();
        checkInitialContents(neededByReference);
        new OtherSizeChecks(exclusive, compilers, job.plan().job(), tools, neededByReference, drafts)
                .run(checking.otherSizes());
        return drafts.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, each -> each.getValue().findings()));
    }

    /** Memcheck sees all that an unmapped page would, and more. */
    private void checkUnmappedPages() throws NoReference, DeviceFault, InterruptedException {
        probes.unmappedPages(standing().stream()
                        .filter(entry -> !draft(entry.index()).passed(FinalistCheck.MEMORY))
                        .toList())
                .forEach((index, failure) -> {
                    if (failure.status() == Status.LAUNCH_ERROR) {
                        draft(index).cannotMake(FinalistCheck.STRAY_READS, failure.message());
                    } else {
                        draft(index).reject(FinalistCheck.STRAY_READS, failure.message());
                    }
                });
    }

    /** An output that starts random needs no probe: a variant that leaves any of it as it was has failed already. */
    private void checkInitialContents(Set<String> neededByReference)
            throws NoReference, DeviceFault, InterruptedException {
        if (job.plan().reference().isEmpty()) {
            cannotMake(FinalistCheck.INITIAL_CONTENTS, "there is no reference, and the baseline fails");
            return;
        }
        for (Argument.Array output : probes.outputs()) {
            boolean random = output.fill() instanceof Fill.Random range
                    ? range.min().compareTo(range.max()) != 0
                    : output.fill().seeded();
            if (!random && !neededByReference.contains(output.name())) {
                probes.needingContentsOf(output, standing())
                        .forEach(index -> draft(index).needsContentsOf(output.name()));
            }
        }
        note(FinalistCheck.INITIAL_CONTENTS, Map.of());
    }

    private void note(FinalistCheck check, Map<Long, Outcome.Failed> failures) {
        failures.forEach((index, failure) -> draft(index).reject(check, failure.message()));
        standing().forEach(entry -> draft(entry.index()).pass(check));
    }

    private void cannotMake(FinalistCheck check, String why) {
        drafts.values().forEach(draft -> draft.cannotMake(check, why));
    }

    private List<CompiledEntry> standing() {
        return job.entries().stream()
                .filter(entry -> !draft(entry.index()).rejected())
                .toList();
    }

    private FindingsDraft draft(long index) {
        return Objects.requireNonNull(drafts.get(index));
    }
}
