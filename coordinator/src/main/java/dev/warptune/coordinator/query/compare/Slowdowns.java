package dev.warptune.coordinator.query.compare;

import dev.warptune.common.outcome.Status;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.query.Cell;
import dev.warptune.coordinator.query.results.CurrentResults;
import dev.warptune.coordinator.store.Costs;
import dev.warptune.coordinator.store.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** What each config costs on one device at one size, as a multiple of what the winner there costs. */
public final class Slowdowns {
    private final Store store;
    private final CurrentResults current;
    private final CurrentResults.Answer answer;
    private final List<Layer> layers = new ArrayList<>();

    /** The winner and its ties. They keep their final-round figures, even if a later run screened them again. */
    private final Map<Long, Pick> picks = new LinkedHashMap<>();

    private final Map<Long, Double> ofPicks = new HashMap<>();

    /** @param unit the winner's cost, from this run's final round if it took part, since cards and days differ */
    private record Layer(CurrentResults.Entry run, Costs costs, double unit) {}

    /** @param costs each run's costs, under one objective */
    Slowdowns(
            Store store,
            CurrentResults current,
            CurrentResults.Answer answer,
            Function<CurrentResults.Entry, Costs> costs) {
        this.store = store;
        this.current = current;
        this.answer = answer;
        Costs own = costs.apply(answer.run());
        long winner = Costs.key(winner().config());
        double unit = own.find(winner) < 0 ? winner().timeUs() : own.cost(own.find(winner));
        for (CurrentResults.Entry run : current.entries()) {
            Costs ofRun = costs.apply(run);
            int row = ofRun.find(winner);
            layers.add(new Layer(
                    run, ofRun, row >= 0 && ofRun.stage(row) == Costs.Stage.FINALIST ? ofRun.cost(row) : unit));
        }
        picks.put(winner, winner());
        answer.verdict().ties().forEach(tie -> picks.put(Costs.key(tie.config()), tie));
        picks.keySet().forEach(key -> ofPicks.put(key, own.find(key) < 0 ? 1 : ratio(own.cost(own.find(key)), unit)));
    }

    public CurrentResults current() {
        return current;
    }

    public CurrentResults.Answer answer() {
        return answer;
    }

    public Pick winner() {
        return answer.verdict().best();
    }

    /** The slowdown, at least 1. Infinite if the config failed here, and NaN if it was never measured here. */
    public double of(long key) {
        Double known = ofPicks.get(key);
        if (known != null) {
            return known;
        }
        for (Layer layer : layers) {
            int row = layer.costs.find(key);
            if (row >= 0) {
                return ratio(layer.costs.cost(row), layer.unit);
            }
        }
        return Double.NaN;
    }

    /** Whether its time is from screening, which takes as little as one sample. A recording has only one kind of time. */
    public boolean screened(long key) {
        if (picks.containsKey(key) || (current.imported() && !answer.verdict().confirmed())) {
            return !answer.verdict().confirmed() && !current.imported();
        }
        return layer(key)
                .filter(layer -> layer.costs.stage(layer.costs.find(key)) == Costs.Stage.SCREENED)
                .isPresent();
    }

    /** Visits each config that may be within the limit, the winner first and some perhaps twice. The limit may fall. */
    public void within(DoubleSupplier limit, LongConsumer keys) {
        picks.keySet().forEach(keys::accept);
        for (Layer layer : layers) {
            for (int row = 0; row < layer.costs.size(); row++) {
                if (layer.costs.cost(row) / layer.unit <= limit.getAsDouble()) {
                    keys.accept(layer.costs.keyAt(row));
                }
            }
        }
    }

    public Optional<Result> result(long key) {
        return layer(key).flatMap(layer -> store.result(layer.run.id(), layer.costs.index(layer.costs.find(key))));
    }

    /** Empty unless it is the winner or one of its ties. */
    public Optional<Pick> pick(long key) {
        return Optional.ofNullable(picks.get(key));
    }

    Cell cell(long key) {
        double slowdown = of(key);
        Optional<Result> result = picks.containsKey(key) ? Optional.empty() : result(key);
        return new Cell(
                current.device(),
                picks.containsKey(key)
                        ? Status.PASSED
                        : result.map(found -> found.outcome().status()).orElse(null),
                pick(key).map(Pick::timeUs).or(() -> result.map(Result::timeUs)).orElse(null),
                Double.isFinite(slowdown) ? slowdown : null,
                screened(key));
    }

    private Optional<Layer> layer(long key) {
        return layers.stream().filter(layer -> layer.costs.find(key) >= 0).findFirst();
    }

    /** At least 1, so that a lucky screening sample cannot beat the winner of the final round. */
    private static double ratio(double cost, double unit) {
        return Double.isFinite(cost) ? Math.max(1, cost / unit) : cost;
    }
}
