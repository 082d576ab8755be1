package dev.warptune.coordinator.core.tune;

import dev.warptune.common.config.Config;
import dev.warptune.common.content.Hash;
import dev.warptune.common.message.Measurement;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.statistics.Estimate;
import dev.warptune.common.statistics.Ranking;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.history.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** The leaders and the baseline, measured again on one card. Variants that are the same program run only once. */
final class FinalRound {
    private final Scoring scoring;
    private final List<List<Leaders.Leader>> finalists;
    private final List<Candidate> candidates;

    /**
     * @param results the finalists' own, with their times from this round
     * @param costs each finalist's, under the objective
     * @param finalists all of them, the best first
     */
    record Conclusion(Verdict verdict, List<Result> results, Map<Config, Double> costs, List<Pick> finalists) {}

    /**
     * @param candidates the first variant of each finalist
     * @param peak whether the round also measures the bandwidth of the device
     */
    FinalRound(Scoring scoring, List<List<Leaders.Leader>> finalists, List<Candidate> candidates, boolean peak) {
        this.scoring = scoring;
        this.finalists = finalists;
        Hash round =
                ResultKeys.finalRound(candidates.stream().map(Candidate::key).toList(), peak);
        this.candidates = candidates.stream()
                .map(entrant ->
                        new Candidate(entrant.index(), entrant.variant(), ResultKeys.finalist(round, entrant.key())))
                .toList();
    }

    List<Candidate> candidates() {
        return candidates;
    }

    List<Leaders.Leader> twins(int finalist) {
        return finalists.get(finalist);
    }

    /** The outcomes in the finalists' order, or none if any is missing. */
    List<Outcome> inOrder(List<Measurement> measurements) {
        Map<Long, Outcome> byIndex = new HashMap<>();
        measurements.forEach(measurement -> byIndex.put(measurement.index(), measurement.outcome()));
        List<Outcome> outcomes = candidates.stream()
                .map(candidate -> byIndex.get(candidate.index()))
                .filter(Objects::nonNull)
                .toList();
        return outcomes.size() == candidates.size() ? outcomes : List.of();
    }

    /** Empty when the objective has no value for some finalist. */
    Optional<Conclusion> conclude(List<Outcome.Passed> outcomes) {
        List<List<Double>> costs = IntStream.range(0, outcomes.size())
                .mapToObj(i -> scoring.costs(finalists.get(i).get(0).result().config(), outcomes.get(i)))
                .toList();
        if (costs.stream().anyMatch(List::isEmpty)) {
            return Optional.empty();
        }
        Ranking byCost = rank(costs);
        Ranking byTime = rank(outcomes.stream().map(Outcome.Passed::samplesUs).toList());
        List<Integer> order = IntStream.range(0, outcomes.size())
                .boxed()
                .sorted(Comparator.comparingDouble(i -> byCost.estimate(i).value()))
                .toList();
        List<Pick> all = new ArrayList<>();
        List<Pick> tied = new ArrayList<>();
        List<Result> results = new ArrayList<>();
        Map<Config, Double> estimated = new HashMap<>();
        Pick baseline = null;
        boolean faster = false;
        for (int i : order) {
            for (Leaders.Leader twin : finalists.get(i)) {
                Pick pick =
                        scoring.pick(twin.result().config(), outcomes.get(i), published(byTime, byTime, i, outcomes));
                results.add(twin.result().confirmedAt(pick.timeUs()));
                all.add(pick);
                estimated.put(pick.config(), byCost.estimate(i).value());
                if (byCost.tiedWithBest(i)) {
                    tied.add(pick);
                }
                if (twin.result().index() == scoring.instance().baseline()) {
                    baseline = pick;
                    faster = !byCost.tiedWithBest(i);
                }
            }
        }
        List<Pick> ties = List.copyOf(tied.subList(1, tied.size()));
        return Optional.of(new Conclusion(
                new Verdict(
                        tied.get(0),
                        published(byCost, byTime, byCost.best(), outcomes),
                        ties,
                        baseline,
                        faster,
                        results.size(),
                        outcomes.get(0).peakGbS()),
                results,
                estimated,
                all));
    }

    /** Widens the interval by the variation between processes. Ranking omits that, as the finalists share a process. */
    private Estimate published(Ranking ranking, Ranking byTime, int finalist, List<Outcome.Passed> outcomes) {
        // A recording has no code, and its times are the same in every process.
        boolean measuredOnGpu =
                scoring.instance().workload().language().dialect().launched()
                        && outcomes.get(finalist).code() != null;
        Estimate estimate = ranking.estimate(finalist);
        return measuredOnGpu
                ? estimate.acrossGpuProcesses(byTime.estimate(finalist).value())
                : estimate;
    }

    private static Ranking rank(List<List<Double>> samples) {
        int rounds = samples.stream().mapToInt(List::size).min().orElseThrow();
        return Ranking.of(
                samples.stream().map(taken -> taken.subList(0, rounds)).toList());
    }
}
