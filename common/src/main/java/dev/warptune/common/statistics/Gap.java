package dev.warptune.common.statistics;

/**
 * How much more one contender costs than another, from the rounds in which neither was disturbed.
 *
 * @param mean of the logarithm of their ratio: 0.01 is about 1%
 * @param variance of that logarithm from round to round; 0 with fewer than two rounds
 */
record Gap(double mean, double variance, int rounds) {
    static Gap between(Series contender, Series best) {
        int rounds = 0;
        double mean = 0;
        double squares = 0;
        for (int round = 0; round < best.size(); round++) {
            if (!contender.disturbed(round) && !best.disturbed(round)) {
                double gap = Math.log(contender.get(round) / best.get(round));
                double surprise = gap - mean;
                mean += surprise / ++rounds;
                squares += surprise * (gap - mean);
            }
        }
        return rounds < 2
                ? new Gap(Math.log(contender.mean() / best.mean()), 0, rounds)
                : new Gap(mean, squares / (rounds - 1), rounds);
    }

    /** Half the width of a 95% interval around the mean. */
    double halfWidth() {
        return rounds < 2 ? Double.POSITIVE_INFINITY : Student.for95(rounds - 1) * Math.sqrt(variance / rounds);
    }
}
