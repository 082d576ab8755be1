package dev.warptune.coordinator.search;

import java.util.Comparator;

/** @param speed 1 / cost, or 0 for a failure */
record Trial(long index, double speed) {
    static final Comparator<Trial> FASTEST_FIRST =
            Comparator.comparingDouble(Trial::speed).reversed().thenComparingLong(Trial::index);
}
