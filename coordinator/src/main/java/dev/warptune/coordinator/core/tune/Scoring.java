package dev.warptune.coordinator.core.tune;

import dev.warptune.common.campaign.Instance;
import dev.warptune.common.campaign.Objective;
import dev.warptune.common.config.Config;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.statistics.Estimate;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.Result;
import java.util.List;
import java.util.OptionalDouble;

/** Turns samples into costs under the campaign's objective, where lower is better, and into picks. */
public record Scoring(Objective objective, Instance instance) {
    /** One for each sample. Empty when the objective has no positive value for this variant. */
    List<Double> costs(Config config, Outcome.Passed passed) {
        List<Double> costs = objective instanceof Objective.Energy ? passed.energyUj() : passed.samplesUs();
        if (objective instanceof Objective.Metric metric) {
            costs = costs.stream()
                    .map(timeUs -> instance.metrics(config, timeUs / 1e6).getOrDefault(metric.name(), 0.0))
                    .map(value -> metric.maximize() ? 1 / value : value)
                    .toList();
        }
        return costs.stream().allMatch(cost -> cost > 0 && Double.isFinite(cost)) ? costs : List.of();
    }

    public OptionalDouble cost(Result result) {
        List<Double> costs =
                result.outcome() instanceof Outcome.Passed passed ? costs(result.config(), passed) : List.of();
        return costs.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(Estimate.location(costs));
    }

    /** False when the objective is a metric, which may depend on the config and not only on the program. */
    boolean sameProgramCostsTheSame() {
        return !(objective instanceof Objective.Metric);
    }

    Pick pick(Config config, Outcome.Passed passed, Estimate time) {
        return new Pick(
                        config,
                        time.value(),
                        List.of(time.low(), time.high()),
                        instance.metrics(config, time.value() / 1e6),
                        passed.energyUj().isEmpty() ? null : Estimate.location(passed.energyUj()),
                        passed.resources(),
                        passed.conditions())
                .with(passed.timings(), instance.options(config, Config.EMPTY).orElse(null));
    }
}
