package dev.warptune.coordinator.explain;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** What each parameter does by itself. Those with one value, and those that follow another, are not fitted. */
final class MainEffects {
    private static final int MOST_LEVELS = 1 << 20;

    private final Observations seen;
    private final Map<Column, Column> followed = new HashMap<>();
    private final List<Column> free = new ArrayList<>();
    private final List<Column> pooled;
    private final AdditiveFit fit;
    private final Map<Column, ExplainedVariance> evidence = new HashMap<>();

    MainEffects(Observations seen) {
        this.seen = seen;
        List<Column> varying =
                seen.columns().stream().filter(column -> column.levels() > 1).toList();
        for (Column column : varying) {
            varying.stream()
                    .filter(other -> leads(other, column, varying.size()))
                    .findFirst()
                    .ifPresentOrElse(leader -> followed.put(column, leader), () -> free.add(column));
        }
        int most = mostLevels();
        pooled = free.stream().map(column -> column.pooled(most)).toList();
        fit = seen.fit(pooled);
        double left = fit.unexplained();
        for (int i = 0; i < free.size(); i++) {
            List<Column> others = new ArrayList<>(pooled);
            int terms = others.remove(i).levels() - 1;
            double explained = seen.fit(others).unexplained() - left;
            evidence.put(
                    free.get(i),
                    free.size() == 1
                            ? new ExplainedVariance(explained, terms, variance(), ExplainedVariance.KNOWN)
                            : new ExplainedVariance(explained, terms, variance(), fit.freedom()));
        }
    }

    /** Those that vary and follow no other. */
    List<Column> free() {
        return free;
    }

    AdditiveFit fit() {
        return fit;
    }

    Optional<Column> followed(Column column) {
        return Optional.ofNullable(followed.get(column));
    }

    double share(Column column) {
        ExplainedVariance own = evidence.get(column);
        return own == null || fit.total() == 0 ? 0 : Math.min(1, own.net() / fit.total());
    }

    boolean convincing(Column column) {
        ExplainedVariance own = evidence.get(column);
        return own != null && own.convincing();
    }

    /** For each of its values, the logarithm of the factor by which it is typically slower than the fastest. */
    double[] slowdowns(Column column) {
        int place = free.indexOf(column);
        if (place < 0) {
            return new double[column.levels()];
        }
        double[] terms = fit.terms(place);
        double least = Arrays.stream(terms).min().orElseThrow();
        return IntStream.range(0, column.levels())
                .mapToDouble(value -> terms[pooled.get(place).levelOfValue(value)] - least)
                .toArray();
    }

    /** The standard error of a difference between two of its values' slowdowns. */
    double uncertainty(Column column) {
        int place = free.indexOf(column);
        return place < 0 || (free.size() > 1 && fit.freedom() < 1)
                ? Double.POSITIVE_INFINITY
                : Math.sqrt(2 * variance() * pooled.get(place).levels() / seen.size());
    }

    private double variance() {
        return Math.max(seen.noise() * seen.noise() / 4, fit.freedom() > 0 ? fit.unexplained() / fit.freedom() : 0);
    }

    /** Of two that settle each other, the first leads. In a small sample, one with many values settles all by chance. */
    private boolean leads(Column leader, Column column, int varying) {
        boolean before = leader.levels() > column.levels()
                || (leader.levels() == column.levels()
                        && seen.columns().indexOf(leader) < seen.columns().indexOf(column));
        boolean telling = leader.levels() * 2 <= seen.size() || (varying == 2 && leader.levels() == column.levels());
        return before && telling && column.settledBy(leader);
    }

    /** So few that the terms take at most half of the results' freedom. A full grid of values needs no pooling. */
    private int mostLevels() {
        int most = MOST_LEVELS;
        while (free.size() > 1 && most > 2 && terms(most) > seen.size() / 2) {
            most = Math.min(most - 1, most * 7 / 8);
        }
        return most;
    }

    private long terms(int most) {
        return free.stream().mapToLong(column -> column.levelsAtMost(most) - 1).sum();
    }
}
