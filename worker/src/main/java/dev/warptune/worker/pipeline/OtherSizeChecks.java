package dev.warptune.worker.pipeline;

import dev.warptune.common.message.Checking;
import dev.warptune.common.message.Job;
import dev.warptune.common.outcome.FinalistCheck;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.worker.runner.DeviceFault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a job's variants at sizes that are not timed, and looks there for wrong outputs and stray accesses. */
final class OtherSizeChecks {
    private static final FinalistCheck CHECK = FinalistCheck.OTHER_SIZES;

    private final ExclusiveDevice exclusive;
    private final CompiledJob.Compilers compilers;
    private final Job job;
    private final Sanitizer.@Nullable Checks sanitizer;
    private final Set<String> neededByReference;
    private final Map<Long, FindingsDraft> drafts;
    private final Set<Axis> done = new HashSet<>();
    private final Map<Axis, String> obstacles = new LinkedHashMap<>();

    /** One variant, and the size that is made awkward for it. */
    private record Axis(long index, Checking.Varied varied) {}

    /** @param neededByReference the outputs whose initial contents the reference needs at the job's own size */
    OtherSizeChecks(
            ExclusiveDevice exclusive,
            CompiledJob.Compilers compilers,
            Job job,
            Sanitizer.@Nullable Checks sanitizer,
            Set<String> neededByReference,
            Map<Long, FindingsDraft> drafts) {
        this.exclusive = exclusive;
        this.compilers = compilers;
        this.job = job;
        this.sanitizer = sanitizer;
        this.neededByReference = neededByReference;
        this.drafts = drafts;
    }

    /** The jobs that {@link #run} compiles if nothing fails. */
    static List<Job> firstTries(Job job, List<Checking.OtherSize> sizes) {
        Set<Axis> tried = new HashSet<>();
        List<Job> jobs = new ArrayList<>();
        for (Checking.OtherSize size : sizes) {
            List<Job.Entry> entries = size.entries().stream()
                    .filter(entry -> size.varied() == null || tried.add(new Axis(entry.index(), size.varied())))
                    .toList();
            if (!entries.isEmpty()) {
                jobs.add(job.with(size.workload(), entries));
            }
        }
        return jobs;
    }

    /** @throws NoReference when the reference fails at a size that the campaign asks for */
    void run(List<Checking.OtherSize> sizes) throws NoReference, DeviceFault, InterruptedException {
        for (Checking.OtherSize size : sizes) {
            if (size.varied() == null) {
                checkRequired(size);
            } else {
                checkAwkward(size, size.varied());
            }
        }
        // A reference may need a minimum size, so its failure at the small size does not make the check incomplete.
        obstacles.keySet().removeIf(axis -> done.contains(axis) || axis.varied().small());
        obstacles.forEach((axis, why) -> draft(axis.index()).cannotMake(CHECK, why));
        drafts.values().stream()
                .filter(draft -> !draft.passed(CHECK))
                .forEach(draft -> draft.cannotMake(
                        CHECK,
                        job.workload().generated() != null
                                ? "its Python functions gave arrays for no size near this one"
                                : job.workload().hasAnswerFile()
                                        ? "the right answer comes from a file"
                                        : "the campaign allows it at no size near this one"));
    }

    private void checkRequired(Checking.OtherSize size) throws NoReference, DeviceFault, InterruptedException {
        String place = "at " + size.size() + " (verify.also_at), ";
        Set<Long> wanted =
                indices(size).filter(index -> !draft(index).rejected()).collect(Collectors.toSet());
        try {
            CompiledJob compiled = compile(size, wanted);
            unwrittenByReference(new Probes(exclusive, compiled.plan(), true))
                    .ifPresent(why -> wanted.forEach(index -> draft(index).cannotMake(CHECK, unclean(size, why))));
            faults(size, compiled, wanted, true)
                    .forEach((index, failure) -> draft(index).reject(CHECK, place + failure.message()));
        } catch (NoReference none) {
            Outcome.Failed failure = none.failure();
            throw new NoReference(new Outcome.Failed(failure.status(), failure.phase(), place + failure.message()));
        }
        wanted.forEach(index -> draft(index).pass(CHECK));
    }

    private void checkAwkward(Checking.OtherSize size, Checking.Varied varied)
            throws DeviceFault, InterruptedException {
        Set<Long> wanted = indices(size)
                .filter(index -> !draft(index).rejected()
                        && !draft(index).wrongSomewhere()
                        && !done.contains(new Axis(index, varied)))
                .collect(Collectors.toSet());
        if (wanted.isEmpty()) {
            return;
        }
        Optional<String> obstacle;
        try {
            CompiledJob compiled = compile(size, wanted);
            obstacle = faultOfReference(compiled.plan());
            if (obstacle.isEmpty()) {
                faults(size, compiled, wanted, false)
                        .forEach((index, failure) -> draft(index).wrongAt(size.size(), failure));
            }
        } catch (NoReference none) {
            obstacle = Optional.of(none.failure().message());
        }
        for (long index : wanted) {
            if (obstacle.isPresent()) {
                obstacles.putIfAbsent(new Axis(index, varied), unclean(size, obstacle.get()));
            } else {
                done.add(new Axis(index, varied));
                draft(index).pass(CHECK);
            }
        }
    }

    private Optional<String> faultOfReference(JobSetup plan) throws NoReference, DeviceFault, InterruptedException {
        Probes probes = new Probes(exclusive, plan, false);
        Optional<String> unwritten = unwrittenByReference(probes);
        return unwritten.isPresent()
                ? unwritten
                : faults(probes, plan.reference().stream().toList()).values().stream()
                        .map(Outcome.Failed::message)
                        .findFirst();
    }

    private Optional<String> unwrittenByReference(Probes probes) throws NoReference, DeviceFault, InterruptedException {
        return probes.contentsThatTheReferenceNeeds().stream()
                .filter(output -> !neededByReference.contains(output))
                .sorted()
                .findFirst()
                .map(output -> "it leaves some of " + output + " unwritten");
    }

    private static String unclean(Checking.OtherSize size, String why) {
        return "the reference does not run clean at " + size.size() + ": " + why;
    }

    private Map<Long, Outcome.Failed> faults(
            Checking.OtherSize size, CompiledJob compiled, Set<Long> wanted, boolean trusted)
            throws NoReference, DeviceFault, InterruptedException {
        Map<Long, Outcome.Failed> faults = new HashMap<>(compiled.failures());
        size.unlaunchable()
                .forEach((index, why) ->
                        faults.put(index, new Outcome.Failed(Status.LAUNCH_ERROR, Outcome.Phase.RUN, why)));
        faults.putAll(faults(new Probes(exclusive, compiled.plan(), trusted), compiled.entries()));
        faults.keySet().retainAll(wanted);
        return faults;
    }

    private Map<Long, Outcome.Failed> faults(Probes probes, List<CompiledEntry> entries)
            throws NoReference, DeviceFault, InterruptedException {
        Map<Long, Outcome.Failed> faults = new HashMap<>(probes.poisonedGuards(entries));
        List<CompiledEntry> left = entries.stream()
                .filter(entry -> !faults.containsKey(entry.index()))
                .toList();
        if (sanitizer != null && drafts.values().stream().anyMatch(draft -> draft.passed(FinalistCheck.MEMORY))) {
            Map<Long, Sanitizer.Objection> objections = sanitizer.memcheck(probes.plan(), left);
            objections.forEach((index, objection) -> {
                if (objection.made()) {
                    faults.put(index, new Outcome.Failed(Status.WRONG_RESULT, Outcome.Phase.RUN, objection.message()));
                }
            });
            left = left.stream()
                    .filter(entry -> objections.containsKey(entry.index()) && !faults.containsKey(entry.index()))
                    .toList();
        }
        probes.unmappedPages(left).forEach((index, failure) -> {
            if (failure.status() != Status.LAUNCH_ERROR) {
                faults.put(index, failure);
            }
        });
        return faults;
    }

    private CompiledJob compile(Checking.OtherSize size, Set<Long> wanted)
            throws NoReference, DeviceFault, InterruptedException {
        return compilers.compile(job.with(
                size.workload(),
                size.entries().stream()
                        .filter(entry -> wanted.contains(entry.index()))
                        .toList()));
    }

    private static Stream<Long> indices(Checking.OtherSize size) {
        return Stream.concat(size.entries().stream().map(Job.Entry::index), size.unlaunchable().keySet().stream());
    }

    private FindingsDraft draft(long index) {
        return Objects.requireNonNull(drafts.get(index));
    }
}
