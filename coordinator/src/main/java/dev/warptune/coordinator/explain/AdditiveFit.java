package dev.warptune.coordinator.explain;

import java.util.Arrays;
import java.util.List;

/**
 * A least-squares fit of a figure as a sum of one term for each parameter. Unlike plain averages by value, it does not
 * credit a parameter with the effect of others that constraints or sampling correlate with it.
 */
final class AdditiveFit {
    private static final int MOST_SWEEPS = 200;
    /** The fit stops when a sweep explains less than this fraction of the total. */
    private static final double SETTLED = 1e-9;

    private final List<Column> columns;
    private final double[] residuals;
    private final double[][] terms;
    private final double total;

    AdditiveFit(List<Column> columns, double[] figures) {
        this.columns = columns;
        double mean = Arrays.stream(figures).average().orElse(0);
        residuals = Arrays.stream(figures).map(figure -> figure - mean).toArray();
        terms = columns.stream().map(column -> new double[column.levels()]).toArray(double[][]::new);
        total = unexplained();
        for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
            double gain = 0;
            for (int i = 0; i < columns.size(); i++) {
                gain += refit(columns.get(i), terms[i]);
            }
            if (gain <= SETTLED * total) {
                break;
            }
        }
    }

    /** The sum of squares about the mean. */
    double total() {
        return total;
    }

    double unexplained() {
        double sum = 0;
        for (double residual : residuals) {
            sum += residual * residual;
        }
        return sum;
    }

    /** The residual degrees of freedom. */
    int freedom() {
        return residuals.length
                - 1
                - columns.stream().mapToInt(column -> column.levels() - 1).sum();
    }

    double residual(int row) {
        return residuals[row];
    }

    /** Only the differences between one column's terms have a meaning. */
    double[] terms(int column) {
        return terms[column].clone();
    }

    private double refit(Column column, double[] own) {
        double[] shifts = new double[own.length];
        for (int row = 0; row < residuals.length; row++) {
            shifts[column.level(row)] += residuals[row];
        }
        double gain = 0;
        for (int level = 0; level < own.length; level++) {
            shifts[level] /= column.count(level);
            own[level] += shifts[level];
            gain += column.count(level) * shifts[level] * shifts[level];
        }
        for (int row = 0; row < residuals.length; row++) {
            residuals[row] -= shifts[column.level(row)];
        }
        return gain;
    }
}
