package dev.warptune.coordinator.core.tune;

import dev.warptune.common.config.Config;
import dev.warptune.common.content.Hash;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.statistics.Estimate;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A target's lowest-cost results, from which its finalists are drawn. The order of arrival makes no difference. */
final class Leaders {
    private static final int KEPT = 2048;

    /** Screening takes few samples, so a variant within this factor of the leader may still be the best. */
    private static final double REACH = 1.10;

    /** The factor by which throttling may have slowed a sample. */
    private static final double THROTTLING = 2;

    private static final double FLATTERY = 1.05;

    private static final int MOST_FINALISTS = 32;
    private static final int FEWEST_FINALISTS = 4;

    /** A finalist runs at least ten times, so this keeps the final round of a slow kernel near half a minute. */
    private static final double MOST_US_IN_A_ROUND = 3e6;

    /** This many of each card's best become finalists, so that a slightly faster card cannot fill every place. */
    private static final int FROM_EACH_CARD = 2;

    private final Scoring scoring;
    private final boolean allAreFinalists;
    private final TreeSet<Leader> leaders = new TreeSet<>(Comparator.comparingDouble(Leader::cost)
            .thenComparingLong(leader -> leader.result().index()));
    private @Nullable Leader baseline;

    record Leader(Result result, Outcome.Passed passed, double cost) {
        Config config() {
            return result.config();
        }

        double timeUs() {
            return Estimate.location(passed.samplesUs());
        }
    }

    Leaders(Scoring scoring, boolean allAreFinalists) {
        this.allAreFinalists = allAreFinalists;
        this.scoring = scoring;
    }

    void add(Result result, Outcome.Passed passed, double cost) {
        Leader leader = new Leader(result, passed, cost);
        if (result.index() == scoring.instance().baseline()) {
            baseline = leader;
        }
        leaders.add(leader);
        if (leaders.size() > KEPT) {
            leaders.pollLast();
        }
    }

    void remove(Leader leader) {
        leaders.remove(leader);
        if (leader.equals(baseline)) {
            baseline = null;
        }
    }

    boolean baselinePassed() {
        return baseline != null;
    }

    @Nullable
    Double bestUs() {
        return leaders.isEmpty() ? null : leaders.first().timeUs();
    }

    /** Ranks the leaders and the baseline: the round's winner and ties first, then the rest by their best cost. */
    List<Leader> ranking(FinalRound.Conclusion round) {
        Map<Config, Leader> rest = new LinkedHashMap<>();
        Stream.concat(leaders.stream(), Stream.ofNullable(baseline))
                .sorted(Comparator.comparingDouble(
                        leader -> round.costs().getOrDefault(leader.config(), leader.cost())))
                .forEach(leader -> rest.put(leader.config(), leader));
        List<Leader> ranking = new ArrayList<>();
        round.verdict().picks().forEach(pick -> ranking.add(Objects.requireNonNull(rest.remove(pick.config()))));
        ranking.addAll(rest.values());
        return ranking;
    }

    /** The leader so far, as an unconfirmed verdict based on its screening samples. */
    @Nullable
    Verdict provisional() {
        return leaders.isEmpty()
                ? null
                : new Verdict(
                        pick(leaders.first(), null),
                        Estimate.of(costs(leaders.first())),
                        List.of(),
                        baseline == null ? null : pick(baseline, null),
                        false,
                        0);
    }

    /** Whether the winner's cost in the final round shows that the screening times were too optimistic. */
    boolean flattered(double finalCost) {
        return finalCost > leaders.first().cost() * FLATTERY
                && finalists(finalCost).size() > finalists(0).size();
    }

    /**
     * Each finalist is a list of variants that are the same program, in space order. The baseline is included.
     *
     * @param trueCost the winner's cost in an earlier final round; 0 if there was none
     */
    List<List<Leader>> finalists(double trueCost) {
        Map<String, List<Leader>> programs = new LinkedHashMap<>();
        leaders.forEach(leader -> join(programs, leader));
        Set<List<Leader>> chosen = new LinkedHashSet<>();
        if (baseline != null) {
            chosen.add(leaders.contains(baseline) ? twins(programs, baseline) : join(programs, baseline));
        }
        if (!leaders.isEmpty()) {
            chosen.addAll(
                    allAreFinalists ? programs.values() : withinReach(programs.values(), leaders.first(), trueCost));
        }
        Comparator<Leader> byIndex =
                Comparator.comparingLong(leader -> leader.result().index());
        return chosen.stream()
                .map(twins -> twins.stream().sorted(byIndex).toList())
                .sorted(Comparator.comparing(twins -> twins.get(0), byIndex))
                .toList();
    }

    private List<List<Leader>> withinReach(Collection<List<Leader>> programs, Leader best, double trueCost) {
        long places = Math.max(FEWEST_FINALISTS, (long) Math.min(MOST_FINALISTS, MOST_US_IN_A_ROUND / best.timeUs()));
        Map<String, Integer> fromCard = new HashMap<>();
        List<List<Leader>> chosen = new ArrayList<>();
        for (List<Leader> twins : programs) {
            Leader first = twins.get(0);
            boolean bestOfItsCard = fromCard.merge(first.result().card(), 1, Integer::sum) <= FROM_EACH_CARD;
            // A disturbance only ever adds time, so a variant is judged by its best sample.
            if (Collections.min(costs(first)) / (first.passed().throttled() ? THROTTLING : 1)
                            <= Math.max(best.cost(), trueCost) * REACH
                    && chosen.size() < (bestOfItsCard ? 2 * places : places)) {
                chosen.add(twins);
            }
        }
        return chosen;
    }

    private List<Leader> join(Map<String, List<Leader>> programs, Leader leader) {
        List<Leader> twins = twins(programs, leader);
        twins.add(leader);
        return twins;
    }

    private List<Leader> twins(Map<String, List<Leader>> programs, Leader leader) {
        Hash code = leader.passed().code();
        String program = code != null && scoring.sameProgramCostsTheSame()
                ? code.hex()
                : Long.toString(leader.result().index());
        return programs.computeIfAbsent(program, absent -> new ArrayList<>());
    }

    private List<Double> costs(Leader leader) {
        return scoring.costs(leader.result().config(), leader.passed());
    }

    /** @param finalUs its time in the final round, if it got there; the interval is still as wide as screening's */
    Pick pick(Leader leader, @Nullable Double finalUs) {
        Estimate screening = Estimate.of(leader.passed().samplesUs());
        double scale = finalUs == null ? 1 : finalUs / screening.value();
        return scoring.pick(
                leader.config(),
                leader.passed(),
                new Estimate(screening.value() * scale, screening.low() * scale, screening.high() * scale));
    }
}
