package dev.warptune.coordinator.search;

import java.util.Comparator;

/** @param speed 1 / cost, or 0 for a failure */
record Evaluation(long index, double speed) {
    static final Comparator<Evaluation> FASTEST_FIRST =
            Comparator.comparingDouble(Evaluation::speed).reversed().thenComparingLong(Evaluation::index);
}
