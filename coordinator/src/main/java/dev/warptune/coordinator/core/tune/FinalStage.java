package dev.warptune.coordinator.core.tune;

import dev.warptune.common.config.Config;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.Job;
import dev.warptune.common.message.Measurement;
import dev.warptune.common.outcome.Findings;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.statistics.Allowance;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.Verdict;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes a target from the end of screening to its verdict: a final round, then the checks of the picks. If a finalist
 * fails either, it is removed and the round is repeated. The round is also repeated once, with more finalists, if it
 * shows that the leaders' screening times were too optimistic.
 */
final class FinalStage {
    private final JobFactory jobFactory;
    private final ResultRecorder recorder;
    private final DeviceKind kind;
    private @Nullable FinalistChecks checks;
    private @Nullable FinalRound round;
    private FinalRound.@Nullable Conclusion unchecked;
    private @Nullable Verdict verdict;
    private double trueCost;
    /** Set once a finalist is rejected. Others may then fail too, so all are checked before they are timed. */
    private boolean checkFirst;

    FinalStage(JobFactory jobFactory, ResultRecorder recorder, DeviceKind kind) {
        this.jobFactory = jobFactory;
        this.recorder = recorder;
        this.kind = kind;
    }

    /** The next job's variants. None when there is a verdict, or nothing has passed. */
    Batch next() {
        FinalRound.Conclusion conclusion = unchecked;
        if (conclusion != null) {
            List<Leaders.Leader> ranking = recorder.leaders().ranking(conclusion);
            Set<Config> picks =
                    conclusion.verdict().picks().map(Pick::config).collect(Collectors.toCollection(HashSet::new));
            picks.addAll(sharable(conclusion));
            List<Leaders.Leader> handedOut = ranking.stream()
                    .filter(leader ->
                            jobFactory.allAreFinalists() || picks.contains(leader.config()) || lastResort(leader))
                    .toList();
            List<Candidate> wanted = checks().askAbout(handedOut, ranking);
            if (wanted.isEmpty()) {
                settle(conclusion, checks().annotate(conclusion, ranking));
            }
            return new Batch(Job.Purpose.CHECK, wanted, 0);
        }
        List<Candidate> wanted = checkFirst
                ? checks().askAbout(recorder.leaders().finalists(trueCost).stream()
                        .flatMap(List::stream)
                        .toList())
                : List.of();
        if (!wanted.isEmpty()) {
            return new Batch(Job.Purpose.CHECK, wanted, 0);
        }
        round = recorder.finalRound(trueCost).orElse(null);
        return new Batch(Job.Purpose.FINAL, round == null ? List.of() : round.candidates(), 0);
    }

    /** The finalists that this size may be given in order to share a config with the run's other sizes. */
    private List<Config> sharable(FinalRound.Conclusion conclusion) {
        Verdict timed = conclusion.verdict();
        Allowance allowance = Allowance.measured(
                Allowance.CHECKED_PERCENT,
                timed.cost(),
                timed.best().timeUs(),
                kind.backend().timesLaunches());
        return conclusion.costs().entrySet().stream()
                .filter(each -> jobFactory.hasOtherSizes()
                        && allowance.mayAdmit(each.getValue() / timed.cost().value()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The baseline is the fallback for untuned sizes, in case a later run finds every other pick wrong somewhere. */
    private boolean lastResort(Leaders.Leader leader) {
        return leader.result().index() == jobFactory.instance().baseline()
                && !jobFactory.instance().size().values().isEmpty();
    }

    /** Withdraws the verdict if one of its picks has since been found wrong at another size. Returns whether it did. */
    boolean reopen() {
        boolean outdated = verdict != null && unchecked != null && checks().learnFromOtherSizes();
        verdict = outdated ? null : verdict;
        return outdated;
    }

    /** Whether a job of this stage is still unanswered. */
    boolean waiting() {
        return round != null || (checks != null && checks.waiting());
    }

    /** Those of the batch's variants that are still awaited. */
    List<Candidate> unanswered(Batch batch) {
        if (batch.purpose() == Job.Purpose.CHECK) {
            return batch.candidates().stream().filter(checks()::awaits).toList();
        }
        return round == null ? List.of() : batch.candidates();
    }

    @Nullable
    Verdict verdict() {
        return verdict;
    }

    FinalistChecks checks() {
        if (checks == null) {
            checks = new FinalistChecks(jobFactory, recorder, kind);
        }
        return checks;
    }

    /** Returns whether the stage is finished. Does nothing unless every finalist is among the measurements. */
    boolean heard(List<Measurement> measurements, String card, Consumer<Outcome.Failed> baselineFailed) {
        FinalRound held = round;
        List<Outcome> outcomes = held == null ? List.of() : held.inOrder(measurements);
        if (held == null || outcomes.isEmpty()) {
            return false;
        }
        round = null;
        List<Outcome.Passed> passed = new ArrayList<>();
        for (int i = 0; i < outcomes.size(); i++) {
            if (outcomes.get(i) instanceof Outcome.Passed pass) {
                passed.add(pass);
            } else if (outcomes.get(i) instanceof Outcome.Failed failed) {
                for (Leaders.Leader twin : held.twins(i)) {
                    recorder.overturn(twin, failed, card);
                    if (twin.result().index() == jobFactory.instance().baseline()) {
                        baselineFailed.accept(failed);
                    }
                }
            }
        }
        return passed.size() == outcomes.size() && conclude(held, passed, card);
    }

    /** Returns whether the findings reject the variant. */
    boolean checked(long index, Findings findings, String card, boolean reused) {
        boolean rejected = checks().heard(index, findings, card, reused);
        if (rejected
                && (unchecked == null || unchecked.results().stream().anyMatch(result -> result.index() == index))) {
            unchecked = null;
            checkFirst = true;
        }
        return rejected;
    }

    void giveUp(String why) {
        recorder.resultCounts().warn("the best is unconfirmed: " + why);
    }

    private boolean conclude(FinalRound held, List<Outcome.Passed> outcomes, String card) {
        FinalRound.Conclusion conclusion = held.conclude(outcomes).orElse(null);
        if (conclusion == null) {
            giveUp("the objective had no positive value in the final round");
            return true;
        }
        for (int i = 0; i < outcomes.size(); i++) {
            recorder.remember(held.candidates().get(i), outcomes.get(i), card);
            recorder.correctIfDisturbed(held.twins(i).get(0), outcomes.get(i), card);
        }
        double cost = conclusion.verdict().cost().value();
        if (trueCost == 0 && recorder.leaders().flattered(cost)) {
            trueCost = cost;
        } else if (kind.replayed()) {
            settle(conclusion, conclusion.verdict());
        } else {
            unchecked = conclusion;
        }
        return verdict != null;
    }

    private void settle(FinalRound.Conclusion conclusion, Verdict settled) {
        conclusion.results().forEach(recorder::keep);
        conclusion.results().forEach(recorder.census()::addFinalist);
        verdict = settled;
    }
}
