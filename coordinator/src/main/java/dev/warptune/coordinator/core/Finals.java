package dev.warptune.coordinator.core;

import dev.warptune.common.message.Measurement;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.coordinator.history.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds final rounds until there is a verdict. A finalist that fails is struck off, and the round is held again. So it
 * is, once and with more entrants, if the leaders were only lucky.
 */
final class Finals {
    private final Ledger ledger;
    private final long baseline;
    private @Nullable FinalRound round;
    private @Nullable Verdict verdict;
    private double trueCost;

    Finals(Ledger ledger, long baseline) {
        this.ledger = ledger;
        this.baseline = baseline;
    }

    /** The entrants of a new round: none if nothing has passed. */
    List<Candidate> hold() {
        round = ledger.finalRound(trueCost).orElse(null);
        return round == null ? List.of() : round.candidates();
    }

    boolean held() {
        return round != null;
    }

    @Nullable
    Verdict verdict() {
        return verdict;
    }

    /** Whether no further round is needed. Does nothing unless every finalist is among the measurements. */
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
                    ledger.overturn(twin, failed, card);
                    if (twin.result().index() == baseline) {
                        baselineFailed.accept(failed);
                    }
                }
            }
        }
        return passed.size() == outcomes.size() && conclude(held, passed, card);
    }

    void giveUp(String why) {
        ledger.tally().warn("the best is unconfirmed: " + why);
    }

    private boolean conclude(FinalRound held, List<Outcome.Passed> outcomes, String card) {
        FinalRound.Conclusion conclusion = held.conclude(outcomes).orElse(null);
        if (conclusion == null) {
            giveUp("the objective had no positive value in the final round");
            return true;
        }
        for (int i = 0; i < outcomes.size(); i++) {
            ledger.remember(held.candidates().get(i), outcomes.get(i), card);
            ledger.correctIfDisturbed(held.twins(i).get(0), outcomes.get(i), card);
        }
        double cost = conclusion.verdict().cost().value();
        if (trueCost == 0 && ledger.leaders().flattered(cost)) {
            trueCost = cost;
            return false;
        }
        conclusion.results().forEach(ledger::keep);
        conclusion.results().forEach(ledger.census()::addFinalist);
        verdict = conclusion.verdict();
        return true;
    }
}
