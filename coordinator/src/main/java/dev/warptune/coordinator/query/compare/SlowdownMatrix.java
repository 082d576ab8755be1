package dev.warptune.coordinator.query.compare;

import dev.warptune.common.config.Config;
import dev.warptune.coordinator.history.Method;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.query.Cell;
import dev.warptune.coordinator.query.results.CurrentResults;
import dev.warptune.coordinator.query.results.QueryCache;
import dev.warptune.coordinator.query.results.Runs;
import dev.warptune.coordinator.store.Costs;
import dev.warptune.coordinator.store.Store;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Devices at one size, with their slowdowns under one objective.
 *
 * @param devices those where a variant has passed; at least one
 */
public record SlowdownMatrix(List<Slowdowns> devices, String objective, List<String> warnings) {
    /**
     * A config across the devices.
     *
     * @param missing how many devices have not measured it
     * @param worst the worst slowdown on the devices that have measured it
     */
    public record Score(long key, int missing, double worst, double sum) {
        static final Comparator<Score> BEST_FIRST = Comparator.comparingInt(Score::missing)
                .thenComparingDouble(Score::worst)
                .thenComparingDouble(Score::sum);
    }

    public static SlowdownMatrix of(Store store, QueryCache cache, Runs runs, List<CurrentResults> allCurrent) {
        List<String> warnings = new ArrayList<>();
        IdentityHashMap<CurrentResults, CurrentResults.Answer> answers = new IdentityHashMap<>();
        for (CurrentResults current : allCurrent) {
            current.answer(store)
                    .ifPresentOrElse(
                            answer -> answers.put(current, answer),
                            () -> warnings.add("no variant has passed on " + current.device() + ", so it is left out"));
        }
        List<CurrentResults> passed =
                allCurrent.stream().filter(answers::containsKey).toList();
        if (passed.isEmpty()) {
            throw runs.nothingPassed(allCurrent.get(0));
        }
        String wanted = passed.get(0).run().objective();
        boolean shared =
                passed.stream().allMatch(current -> current.run().objective().equals(wanted) && cache.canRank(current));
        if (!shared) {
            warnings.add("slowdowns are by time, since not every device's results can be ranked by " + wanted);
        }
        String objective = shared ? wanted : Method.TIME;
        List<Slowdowns> devices = passed.stream()
                .map(current -> new Slowdowns(
                        store,
                        current,
                        Objects.requireNonNull(answers.get(current)),
                        run -> cache.costs(run, objective)))
                .toList();
        if (devices.stream()
                        .map(device -> device.winner().config().values().keySet())
                        .distinct()
                        .count()
                > 1) {
            warnings.add(
                    "the devices were tuned with different parameters, and a config counts only where all of its parameters, and no others, were tuned");
        }
        return new SlowdownMatrix(devices, objective, warnings);
    }

    /** The config with the least worst slowdown, among those that failed nowhere and ran on the most devices. */
    public Optional<Score> portable(LongPredicate allowed) {
        Search search = new Search(allowed);
        devices.forEach(device -> search.offer(Costs.key(device.winner().config())));
        for (Slowdowns device : devices) {
            device.within(search::limit, search::offer);
            // Any one device lists every config that all have measured, so no other can add a better one.
            if (search.limit() < Double.MAX_VALUE) {
                break;
            }
        }
        return Optional.ofNullable(search.best);
    }

    public List<Cell> cells(long key) {
        return devices.stream().map(device -> device.cell(key)).toList();
    }

    public Config config(long key) {
        return devices.stream()
                .flatMap(device ->
                        device
                                .pick(key)
                                .map(Pick::config)
                                .or(() -> device.result(key).map(Result::config))
                                .stream())
                .findFirst()
                .orElseThrow();
    }

    private final class Search {
        private final LongPredicate allowed;
        private @Nullable Score best;

        Search(LongPredicate allowed) {
            this.allowed = allowed;
        }

        double limit() {
            return best == null || best.missing > 0 ? Double.MAX_VALUE : best.worst;
        }

        void offer(long key) {
            int missing = 0;
            double worst = 1;
            double sum = 0;
            for (Slowdowns device : devices) {
                double slowdown = device.of(key);
                if (slowdown > limit()) {
                    return;
                } else if (Double.isNaN(slowdown)) {
                    missing++;
                } else {
                    worst = Math.max(worst, slowdown);
                    sum += slowdown;
                }
            }
            Score score = new Score(key, missing, worst, sum);
            if ((best == null || Score.BEST_FIRST.compare(score, best) < 0) && allowed.test(key)) {
                best = score;
            }
        }
    }
}
