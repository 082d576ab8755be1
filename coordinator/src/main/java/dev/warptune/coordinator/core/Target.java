package dev.warptune.coordinator.core;

import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.content.Hash;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.Job;
import dev.warptune.common.message.Measurement;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.advice.Warnings;
import dev.warptune.coordinator.history.Remembered;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.TargetId;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.history.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One size of a campaign on one kind of device, while it runs.
 *
 * <pre>
 * screening -> final round -> done    a finalist that fails is struck off, and the round is held again
 *                                     so it is, once and with more entrants, if the leaders were only lucky
 * screening -> done                   nothing passed
 * either    -> done                   the baseline or the reference failed
 * </pre>
 */
final class Target {
    private final TargetId id;
    private final Plan plan;
    private final TargetRecord opened;
    private final Subject subject;
    private final Ledger ledger;
    private final JobSize jobSize = new JobSize();
    private final Screening screening;
    private final CodeShelf shelf;
    private TargetRecord.Stage stage = TargetRecord.Stage.SCREENING;
    private @Nullable FinalRound round;
    private @Nullable Verdict verdict;
    private TargetRecord.@Nullable Stop stop;
    private Duration spent;
    private double trueCost;

    Target(TargetId id, Plan plan, TargetRecord opened, Consumer<Effect> effects) {
        this.id = id;
        this.plan = plan;
        this.opened = opened;
        shelf = new CodeShelf(effects);
        subject = new Subject(plan, opened.instance(), opened.kind());
        Scoring scoring = new Scoring(plan.campaign().objective(), subject.instance());
        ledger = new Ledger(id, subject, scoring, opened.warnings(), effects);
        screening = new Screening(
                plan.strategy(opened.instance()), subject.instance().baseline(), plan.mostVariants());
        spent = opened.spent();
        Warnings.beforeRunning(plan.campaign(), subject.instance(), opened.kind())
                .forEach(ledger.tally()::warn);
    }

    TargetId id() {
        return id;
    }

    DeviceKind kind() {
        return opened.kind();
    }

    TargetRecord.Stage stage() {
        return stage;
    }

    boolean fresh() {
        return plan.request().fresh();
    }

    JobSize jobSize() {
        return jobSize;
    }

    void warn(String warning) {
        ledger.tally().warn(warning);
    }

    void spend(Duration time) {
        spent = stage == TargetRecord.Stage.SCREENING ? spent.plus(time) : spent;
    }

    void advance() {
        boolean timeUp =
                plan.timeLimit().filter(limit -> spent.compareTo(limit) >= 0).isPresent();
        if (stage == TargetRecord.Stage.SCREENING
                && (screening.complete() || (timeUp && screening.baselineAnswered()))) {
            stage = TargetRecord.Stage.FINAL_ROUND;
        }
    }

    boolean hasWork() {
        return stage == TargetRecord.Stage.SCREENING
                ? screening.canPropose()
                : stage == TargetRecord.Stage.FINAL_ROUND && round == null;
    }

    /** The next job's variants, which may be none. */
    Batch next(int workers) {
        if (stage == TargetRecord.Stage.FINAL_ROUND) {
            round = ledger.finalRound(trueCost).orElse(null);
            stage = round == null ? TargetRecord.Stage.DONE : stage;
            return new Batch(Job.Purpose.FINAL, round == null ? List.of() : round.candidates(), 0);
        }
        List<Candidate> candidates = new ArrayList<>();
        long remaining = plan.planned(opened.instance()) - screening.taken();
        for (long index : screening.propose(jobSize.toAsk(remaining, workers))) {
            try {
                Candidate candidate = subject.candidate(index);
                screening.sent(candidate);
                candidates.add(candidate);
            } catch (UnlaunchableException e) {
                Outcome failed = new Outcome.Failed(Status.LAUNCH_ERROR, Outcome.Phase.RUN, Problem.rootCause(e));
                accept(new Result(index, subject.instance().space().config(index), failed, "", false, null));
            }
        }
        return new Batch(Job.Purpose.SCREEN, candidates, 0);
    }

    /** Those of the batch's variants that are still wanted. */
    List<Candidate> unanswered(Batch batch) {
        if (batch.purpose() == Job.Purpose.FINAL) {
            return stage == TargetRecord.Stage.FINAL_ROUND && round != null ? batch.candidates() : List.of();
        }
        return batch.candidates().stream()
                .filter(candidate ->
                        stage == TargetRecord.Stage.SCREENING && screening.pending(candidate.index()) != null)
                .toList();
    }

    Job job(long number, Batch batch) {
        Job.Id jobId = new Job.Id(id.campaign(), id.place(), number);
        return subject.job(
                jobId, batch.purpose(), batch.candidates(), ledger.leaders().bestUs());
    }

    void recalled(Batch batch, Map<Hash, Remembered> found) {
        List<Measurement> ofFinalRound = new ArrayList<>();
        for (Candidate candidate : unanswered(batch)) {
            Remembered known = found.get(candidate.key());
            if (known == null || !subject.reusable(candidate.index(), known)) {
                continue;
            }
            if (batch.purpose() == Job.Purpose.FINAL) {
                ofFinalRound.add(new Measurement(candidate.index(), known.outcome()));
            } else {
                accept(new Result(
                        candidate.index(), candidate.variant().config(), known.outcome(), known.card(), true, null));
            }
        }
        if (!ofFinalRound.isEmpty()) {
            finalRound(ofFinalRound, found.values().iterator().next().card());
        }
    }

    /** The first answer for a variant stands. */
    void screened(Measurement measurement, String card) {
        shelf.offer(measurement, false);
        Candidate candidate = stage == TargetRecord.Stage.SCREENING ? awaited(measurement.index()) : null;
        if (candidate != null) {
            ledger.remember(candidate, measurement.outcome(), card);
            accept(new Result(
                    candidate.index(), candidate.variant().config(), measurement.outcome(), card, false, null));
        }
    }

    /** The evidence is only circumstantial, as the workers may have been preempted, so no later campaign reuses it. */
    void condemn(Candidate candidate, String why) {
        Outcome crashed = new Outcome.Failed(Status.CRASHED, Outcome.Phase.RUN, why);
        accept(new Result(candidate.index(), candidate.variant().config(), crashed, "", false, null));
    }

    /** Ends a target that nobody asked for by name and that has no result. */
    void dropIfUntouched() {
        if (plan.request().on().isEmpty() && ledger.tally().progress(null).done() == 0) {
            warn("its workers left before they had measured anything");
            stage = TargetRecord.Stage.DONE;
        }
    }

    void restored(Result result) {
        screening.answered(result.index(), ledger.count(result));
        if (result.index() == subject.instance().baseline() && result.outcome() instanceof Outcome.Failed failed) {
            baselineFailed(failed);
        }
    }

    /** Does nothing unless every finalist is among the measurements. */
    void finalRound(List<Measurement> measurements, String card) {
        measurements.forEach(measurement -> shelf.offer(measurement, true));
        FinalRound held = round;
        List<Outcome> outcomes = held == null ? List.of() : held.inOrder(measurements);
        if (held == null || outcomes.isEmpty()) {
            return;
        }
        round = null;
        List<Outcome.Passed> passed = new ArrayList<>();
        for (int i = 0; i < outcomes.size(); i++) {
            if (outcomes.get(i) instanceof Outcome.Passed pass) {
                passed.add(pass);
            } else if (outcomes.get(i) instanceof Outcome.Failed failed) {
                held.twins(i).forEach(twin -> overturn(twin, failed, card));
            }
        }
        if (passed.size() == outcomes.size()) {
            conclude(held, passed, card);
        }
    }

    void referenceFailed(Outcome.Failed failure) {
        stop(subject.blame().reference(failure));
    }

    /** Ends with the leader unconfirmed. */
    void giveUpFinalRound(String why) {
        warn("the best is unconfirmed: " + why);
        stage = TargetRecord.Stage.DONE;
    }

    TargetRecord record() {
        if (stage == TargetRecord.Stage.DONE && stop == null) {
            boolean whole = ledger.census().size() == plan.variants(opened.instance());
            Warnings.afterRunning(plan.campaign(), kind(), ledger.census(), whole, verdict)
                    .forEach(this::warn);
        }
        long planned = plan.planned(opened.instance());
        Verdict standing = verdict == null && stop == null ? ledger.leaders().provisional() : verdict;
        return new TargetRecord(
                kind(),
                opened.instance(),
                opened.size(),
                stage,
                ledger.tally().progress(planned == Long.MAX_VALUE ? null : planned),
                spent,
                standing,
                ledger.tally().warnings(),
                stop);
    }

    private @Nullable Candidate awaited(long index) {
        Candidate pending = screening.pending(index);
        if (pending != null
                || !screening.hasRoomFor(index)
                || !subject.instance().space().contains(index)) {
            return pending;
        }
        try {
            return subject.candidate(index);
        } catch (UnlaunchableException neverSent) {
            return null;
        }
    }

    private void accept(Result result) {
        ledger.keep(result);
        restored(result);
    }

    private void overturn(Leaders.Leader leader, Outcome.Failed failure, String card) {
        ledger.overturn(leader, failure, card);
        if (leader.result().index() == subject.instance().baseline()) {
            baselineFailed(failure);
        }
    }

    private void conclude(FinalRound held, List<Outcome.Passed> outcomes, String card) {
        Optional<FinalRound.Conclusion> conclusion = held.conclude(outcomes);
        if (conclusion.isEmpty()) {
            giveUpFinalRound("the objective had no positive value in the final round");
            return;
        }
        for (int i = 0; i < outcomes.size(); i++) {
            ledger.remember(held.candidates().get(i), outcomes.get(i), card);
            ledger.correctIfDisturbed(held.twins(i).get(0), outcomes.get(i), card);
        }
        if (trueCost == 0
                && ledger.leaders().flattered(conclusion.get().verdict().cost().value())) {
            trueCost = conclusion.get().verdict().cost().value();
            return;
        }
        conclusion.get().results().forEach(ledger::keep);
        conclusion.get().results().forEach(ledger.census()::addFinalist);
        verdict = conclusion.get().verdict();
        stage = TargetRecord.Stage.DONE;
    }

    private void baselineFailed(Outcome.Failed failure) {
        TargetRecord.Stop cause = subject.blame().baseline(failure);
        if (!kind().replayed() && subject.blame().fatal(failure)) {
            stop(cause);
        } else {
            warn(cause.message());
        }
    }

    private void stop(TargetRecord.Stop cause) {
        if (stage != TargetRecord.Stage.DONE) {
            stop = cause;
            stage = TargetRecord.Stage.DONE;
        }
    }
}
