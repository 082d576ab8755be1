package dev.warptune.coordinator.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Predicts a value and its uncertainty at any point. Its Cholesky factor grows by a row with each point, and does not
 * depend on the values. So a point can be added when it is proposed, and a prediction is brought up to date cheaply.
 */
final class GaussianProcess {
    /** The variance of the unknown mean, as a share of the process's. */
    private static final double MEAN_VARIANCE = 1;

    private final Similarity similarity;
    private final List<Point> points = new ArrayList<>();
    private double[][] factor = new double[0][];

    GaussianProcess(Similarity similarity) {
        this.similarity = similarity;
    }

    List<Point> points() {
        return points;
    }

    void add(Point point) {
        Prediction known = new Prediction(point);
        known.extend();
        int place = points.size();
        factor = Arrays.copyOf(factor, place + 1);
        factor[place] = Arrays.copyOf(known.loadings, place + 1);
        factor[place][place] = Math.sqrt(Math.max(0, known.variance) + similarity.noise());
        points.add(point);
    }

    /** The observed values of one quantity, at the points that the process had when this was created. */
    final class Observed {
        private final double offset;
        private final double[] whitened;
        private final double amplitude;

        /** @param values by point; NaN for a pending result, which is assumed to equal its prediction */
        Observed(double[] values) {
            offset = Arrays.stream(values).filter(Double::isFinite).average().orElse(0);
            whitened = new double[values.length];
            // As if two results had been seen that agree with an amplitude of 1.
            double squares = 2;
            int count = 2;
            for (int i = 0; i < values.length; i++) {
                if (!Double.isNaN(values[i])) {
                    whitened[i] = (values[i] - offset - dot(factor[i], whitened, 0, i)) / factor[i][i];
                    squares += whitened[i] * whitened[i];
                    count++;
                }
            }
            amplitude = squares / count;
        }
    }

    /** The derivative of the marginal likelihood by the covariance of each pair of points, as [later][earlier]. */
    double[][] pull(Observed observed) {
        int n = points.size();
        double[][] inverseColumns = new double[n][n];
        double[] solved = new double[n];
        double[][] pull = new double[n][];
        for (int i = 0; i < n; i++) {
            double[] column = inverseColumns[i];
            column[i] = 1 / factor[i][i];
            for (int row = i + 1; row < n; row++) {
                column[row] = -dot(factor[row], column, i, row) / factor[row][row];
            }
            solved[i] = dot(column, observed.whitened, i, n);
            pull[i] = new double[i + 1];
            for (int j = 0; j <= i; j++) {
                pull[i][j] = solved[i] * solved[j] / observed.amplitude - dot(column, inverseColumns[j], i, n);
            }
        }
        return pull;
    }

    /** A prediction at one point, which is updated as points are added to the process. */
    final class Prediction {
        private final Point point;
        private double[] loadings = {};
        private int known;
        private double variance;

        Prediction(Point point) {
            this.point = point;
            variance = covariance(point, point);
        }

        Point point() {
            return point;
        }

        double mean(Observed observed) {
            extend();
            return observed.offset + dot(loadings, observed.whitened, 0, known);
        }

        double deviation(Observed observed) {
            extend();
            return Math.sqrt(Math.max(1e-12, variance) * observed.amplitude);
        }

        private void extend() {
            if (loadings.length < points.size()) {
                loadings = Arrays.copyOf(loadings, points.size() + 32);
            }
            for (; known < points.size(); known++) {
                double[] row = factor[known];
                loadings[known] = (covariance(point, points.get(known)) - dot(loadings, row, 0, known)) / row[known];
                variance -= loadings[known] * loadings[known];
            }
        }
    }

    private double covariance(Point one, Point other) {
        return MEAN_VARIANCE
                + similarity.between(one.levels(), other.levels())
                + dot(one.hints(), other.hints(), 0, one.hints().length);
    }

    /** Uses four partial sums, so that each addition need not wait for the previous one. */
    private static double dot(double[] one, double[] other, int from, int to) {
        double a = 0;
        double b = 0;
        double c = 0;
        double d = 0;
        int i = from;
        for (; i + 3 < to; i += 4) {
            a += one[i] * other[i];
            b += one[i + 1] * other[i + 1];
            c += one[i + 2] * other[i + 2];
            d += one[i + 3] * other[i + 3];
        }
        for (; i < to; i++) {
            a += one[i] * other[i];
        }
        return a + b + c + d;
    }
}
