package dev.warptune.worker.pipeline;

import dev.warptune.common.content.Hash;
import dev.warptune.common.message.Job;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.measure.Probe;
import dev.warptune.worker.measure.Reply;
import dev.warptune.worker.measure.Slate;
import dev.warptune.worker.runner.DeviceFault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Gives one job at a time the use of a device, and decides who is to blame when its process is lost. */
public final class ExclusiveDevice {
    private static final int MOST_WORKLOADS = 16;
    /** In a round of several variants no loss is certain, so one outside them would be retried without end. */
    private static final int MOST_LOSSES_OUTSIDE_VARIANTS = 4;

    private final DeviceProcess process;
    private final Harness harness;
    private final ReentrantLock turn = new ReentrantLock(true);
    private final Map<Workload, OutcomeCache> memories = new LinkedHashMap<>(16, 0.75f, true);

    private int lossesOutsideVariants;

    public ExclusiveDevice(DeviceProcess process, Harness harness) {
        this.process = process;
        this.harness = harness;
    }

    /** Waits a moment for the device. Call the other methods only after this succeeds, and then {@link #leave}. */
    public boolean enter(Duration patience) throws InterruptedException {
        return turn.tryLock(patience.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Waits for the device without a deadline, since the job that holds it has deadlines of its own. */
    public void enter() throws InterruptedException {
        turn.lockInterruptibly();
    }

    /** Like {@link #enter}, but gives way to every job that has or wants the device. */
    boolean enterIfFree(Duration pause) throws InterruptedException {
        if (enter(Duration.ZERO)) {
            return true;
        }
        Thread.sleep(pause.toMillis());
        return false;
    }

    public void leave() {
        turn.unlock();
    }

    /** See {@link DeviceProcess#open}. */
    void open() throws DeviceFault, InterruptedException {
        process.open(harness);
    }

    void screen(JobSetup plan, List<CompiledEntry> entries, boolean anticipated, ResultBatcher results)
            throws NoReference, DeviceFault, InterruptedException {
        OutcomeCache memory = memory(plan.job(), anticipated);
        Map<Hash, List<CompiledEntry>> open = new LinkedHashMap<>();
        for (CompiledEntry entry : entries) {
            memory.recall(entry.code())
                    .ifPresentOrElse(
                            outcome -> results.add(entry.index(), outcome),
                            () -> open.computeIfAbsent(entry.code(), code -> new ArrayList<>())
                                    .add(entry));
        }
        results.warn(memory.warnings());
        while (!open.isEmpty()) {
            List<CompiledEntry> asked =
                    open.values().stream().map(same -> same.get(0)).toList();
            Consumer<Reply.Measured> settle = measured -> {
                Hash code = asked.get(measured.slot()).code();
                memory.note(code, measured.outcome(), measured.warnings());
                results.warn(measured.warnings());
                open.getOrDefault(code, List.of()).forEach(entry -> results.add(entry.index(), measured.outcome()));
                open.remove(code);
            };
            Optional<DeviceProcess.Loss> loss = ask(plan, asked, memory, heard -> {
                heard.ifPresent(settle);
                results.sendIfDue();
            });
            // If uncertain, an earlier variant may be at fault, so the suspect goes first in the next process.
            loss.filter(DeviceProcess.Loss::certain)
                    .ifPresent(lost -> settle.accept(new Reply.Measured(lost.slot(), lost.failure(), List.of())));
        }
    }

    void finalRound(JobSetup plan, List<CompiledEntry> entries, ResultBatcher results)
            throws NoReference, DeviceFault, InterruptedException {
        OutcomeCache memory = memory(plan.job(), false);
        List<CompiledEntry> standing = new ArrayList<>(entries);
        Set<Long> cleared = new HashSet<>();
        while (!standing.isEmpty()) {
            List<Reply.Measured> round = new ArrayList<>();
            Optional<DeviceProcess.Loss> loss = ask(plan, standing, memory, heard -> heard.ifPresent(round::add));
            if (round.size() == standing.size()) {
                for (Reply.Measured measured : round) {
                    results.add(standing.get(measured.slot()).index(), measured.outcome());
                    results.warn(measured.warnings());
                }
                return;
            } else if (loss.isPresent()) {
                CompiledEntry suspect = standing.get(loss.get().slot());
                // A variant whose process is lost twice fails, even if it passes when run alone.
                Optional<Outcome.Failed> guilt = loss.get().certain() || !cleared.add(suspect.index())
                        ? Optional.of(loss.get().failure())
                        : failureAlone(plan, suspect, memory);
                guilt.ifPresent(failure -> {
                    results.add(suspect.index(), failure);
                    standing.remove(suspect);
                });
            }
        }
    }

    /**
     * The failure of each entry that fails the probe, by its index.
     *
     * @param trusted whether the reference is expected to run, so that an uncertain crash in it is retried
     */
    public Map<Long, Outcome.Failed> probe(JobSetup plan, List<CompiledEntry> entries, Probe probe, boolean trusted)
            throws NoReference, DeviceFault, InterruptedException {
        Map<Hash, CompiledEntry> programs = new LinkedHashMap<>();
        entries.forEach(entry -> programs.putIfAbsent(entry.code(), entry));
        List<CompiledEntry> waiting = new ArrayList<>(programs.values());
        Map<Hash, Outcome.Failed> failures = new HashMap<>();
        boolean alone = false;
        while (!waiting.isEmpty() && (failures.isEmpty() || !probe.watched())) {
            List<CompiledEntry> asked = List.copyOf(alone ? waiting.subList(0, 1) : waiting);
            Map<Integer, Outcome.Failed> reported = new HashMap<>();
            DeviceProcess.Loss lost = process.ask(
                            plan.request(asked, null).with(probe),
                            harness,
                            RunDeadline.fixed(plan.job().limits().run()),
                            heard -> heard.ifPresent(
                                    measured -> reported.put(measured.slot(), (Outcome.Failed) measured.outcome())))
                    .orElse(null);
            if (lost != null && (lost.certain() || probe.watched() || (lost.slot() == Slate.REFERENCE && !trusted))) {
                reported.put(lost.slot(), lost.failure());
            }
            if (reported.containsKey(Slate.NOBODY)) {
                throw new DeviceFault("the device failed before any variant ran: "
                        + Objects.requireNonNull(reported.get(Slate.NOBODY)).message());
            } else if (reported.containsKey(Slate.REFERENCE)) {
                throw new NoReference(Objects.requireNonNull(reported.get(Slate.REFERENCE)));
            }
            reported.forEach((slot, failure) -> failures.put(asked.get(slot).code(), failure));
            // A new process starts with one variant, so that a loss there is certain. It is the suspect, if there is
            // one.
            alone = lost != null;
            waiting.subList(0, lost != null && !lost.certain() ? Math.max(0, lost.slot()) : asked.size())
                    .clear();
        }
        return entries.stream()
                .filter(entry -> failures.containsKey(entry.code()))
                .collect(Collectors.toMap(CompiledEntry::index, entry -> failures.get(entry.code())));
    }

    private Optional<Outcome.Failed> failureAlone(JobSetup plan, CompiledEntry suspect, OutcomeCache memory)
            throws NoReference, DeviceFault, InterruptedException {
        List<Outcome> outcomes = new ArrayList<>();
        return ask(
                        plan,
                        List.of(suspect),
                        memory,
                        heard -> heard.ifPresent(measured -> outcomes.add(measured.outcome())))
                .map(DeviceProcess.Loss::failure)
                .or(() -> outcomes.stream()
                        .filter(Outcome.Failed.class::isInstance)
                        .map(Outcome.Failed.class::cast)
                        .findFirst());
    }

    /** Returns a loss only if a candidate was running. Any other loss throws or, if uncertain, gives empty. */
    private Optional<DeviceProcess.Loss> ask(
            JobSetup plan, List<CompiledEntry> entries, OutcomeCache memory, DeviceProcess.Listener listener)
            throws NoReference, DeviceFault, InterruptedException {
        Optional<DeviceProcess.Loss> loss = process.ask(
                plan.request(entries, memory.bestUs()), harness, RunDeadline.of(plan.job(), entries, memory), listener);
        if (loss.isEmpty() || (loss.get().slot() >= 0 && loss.get().slot() < entries.size())) {
            lossesOutsideVariants = 0;
            return loss;
        }
        DeviceProcess.Loss lost = loss.get();
        if (!lost.certain() && ++lossesOutsideVariants < MOST_LOSSES_OUTSIDE_VARIANTS) {
            return Optional.empty();
        }
        lossesOutsideVariants = 0;
        if (lost.slot() != Slate.REFERENCE) {
            throw new DeviceFault("the device failed before any variant ran: "
                    + lost.failure().message());
        } else if (memory.deviceMayExplainFailedReference()) {
            throw new DeviceFault("the reference, which ran well on this device before, now fails: "
                    + lost.failure().message());
        }
        throw new NoReference(lost.failure());
    }

    private OutcomeCache memory(Job job, boolean anticipated) {
        OutcomeCache memory = memories.computeIfAbsent(job.workload(), workload -> new OutcomeCache());
        if (memories.size() > MOST_WORKLOADS) {
            memories.remove(memories.keySet().iterator().next());
        }
        memory.serve(job, anticipated);
        return memory;
    }
}
