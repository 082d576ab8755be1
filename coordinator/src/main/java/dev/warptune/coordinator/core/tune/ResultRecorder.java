package dev.warptune.coordinator.core.tune;

import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.outcome.Findings;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.statistics.Estimate;
import dev.warptune.coordinator.advice.Census;
import dev.warptune.coordinator.core.Effect;
import dev.warptune.coordinator.history.Remembered;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.TargetId;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;

/** Passes each result of a target, once, to the store, the counts and the leaders. */
final class ResultRecorder {
    private static final double DISTURBED = 1.10;

    private final TargetId id;
    private final JobFactory jobFactory;
    private final Scoring scoring;
    private final Consumer<Effect> effects;
    private final ResultCounts resultCounts;
    private final Leaders leaders;
    private final Census census;
    private final WrongSizes wrongSizes;

    ResultRecorder(
            TargetId id,
            JobFactory jobFactory,
            Scoring scoring,
            List<String> warnings,
            WrongSizes wrongSizes,
            Consumer<Effect> effects) {
        this.wrongSizes = wrongSizes;
        this.id = id;
        this.jobFactory = jobFactory;
        this.scoring = scoring;
        this.effects = effects;
        resultCounts = new ResultCounts(warnings);
        leaders = new Leaders(scoring, jobFactory.allAreFinalists());
        census = new Census(jobFactory.instance());
    }

    ResultCounts resultCounts() {
        return resultCounts;
    }

    Leaders leaders() {
        return leaders;
    }

    Census census() {
        return census;
    }

    /** Shared with the other targets of the run. */
    WrongSizes wrongSizes() {
        return wrongSizes;
    }

    /** Counts a result that is already stored, and gives its cost. */
    OptionalDouble count(Result result) {
        resultCounts.add(result);
        wrongSizes.note(result.config(), jobFactory.instance().size(), result.outcome());
        OptionalDouble cost = scoring.cost(result);
        census.add(result, cost);
        if (result.outcome() instanceof Outcome.Passed passed) {
            cost.ifPresentOrElse(
                    value -> leaders.add(result, passed, value),
                    () -> resultCounts.warn("variants for which the objective has no positive value cannot win"));
        }
        return cost;
    }

    void keep(Result result) {
        effects.accept(new Effect.Keep(id, result));
    }

    void remember(Candidate candidate, Outcome outcome, String card) {
        effects.accept(new Effect.Remember(candidate.key(), jobFactory.remembered(outcome, card)));
    }

    /** Replaces a variant's screening pass with its failure in the final round. */
    void overturn(Leaders.Leader leader, Outcome.Failed failure, String card) {
        reject(leader, failure, card, false);
        resultCounts.warn(
                "a variant that passed once failed in the final round: look for a race, or for a dependence on"
                        + " the data");
        remember(candidate(leader), failure, card);
    }

    /** Records a failed check as the leader's result in this run only, since another run may ask for other checks. */
    void reject(Leaders.Leader leader, Outcome.Failed failure, String card, boolean reused) {
        Result passed = leader.result();
        Result failed = new Result(passed.index(), passed.config(), failure, card, reused, null);
        leaders.remove(leader);
        resultCounts.retract(passed);
        resultCounts.add(failed);
        wrongSizes.note(failed.config(), jobFactory.instance().size(), failure);
        census.overturn(failed);
        keep(failed);
    }

    /** @param checked the leader under the key of its findings */
    void remember(Candidate checked, Leaders.Leader leader, Findings findings, String card) {
        effects.accept(new Effect.Remember(checked.key(), new Remembered(leader.passed(), card, null, null, findings)));
    }

    /** Corrects a screening time that the final round found far too high, so later runs still pick the variant. */
    void correctIfDisturbed(Leaders.Leader leader, Outcome.Passed inFinalRound, String card) {
        if (Estimate.location(inFinalRound.samplesUs()) * DISTURBED < leader.timeUs()) {
            remember(candidate(leader), inFinalRound, card);
        }
    }

    Optional<FinalRound> finalRound(double trueCost) {
        List<List<Leaders.Leader>> finalists = leaders.finalists(trueCost);
        List<Candidate> entrants =
                finalists.stream().map(twins -> candidate(twins.get(0))).toList();
        return finalists.isEmpty()
                ? Optional.empty()
                : Optional.of(new FinalRound(scoring, finalists, entrants, jobFactory.wantsPeak()));
    }

    Candidate candidate(Leaders.Leader leader) {
        try {
            return jobFactory.candidate(leader.result().index());
        } catch (UnlaunchableException e) {
            throw new IllegalStateException("a variant that passed has a launch", e);
        }
    }
}
