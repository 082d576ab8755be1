package dev.warptune.coordinator.advice;

import dev.warptune.common.content.Hash;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.statistics.SplitMix64;
import java.util.TreeMap;

/**
 * Tracks whether variants that differ in just one parameter are the same program. Such variants form a line through the
 * space. Only the lines with the lowest hashes are kept: a fair sample that does not depend on the order of arrival.
 */
final class SameProgramIndex {
    private static final int KEPT = 2048;

    private final TreeMap<Long, Line> kept = new TreeMap<>();

    private static final class Line {
        /** The program of a variant that passed, or the status of one that failed. */
        private final String first;

        private boolean differs;
        private int passes;

        Line(String first) {
            this.first = first;
        }
    }

    /** @param line the index of the line's first config */
    void add(long line, Outcome outcome) {
        long name = line * SplitMix64.GAMMA;
        if (kept.size() == KEPT && name > kept.lastKey()) {
            return;
        }
        Hash code = outcome instanceof Outcome.Passed passed ? passed.code() : null;
        String fate = code == null ? outcome.status().name() : code.hex();
        Line seen = kept.computeIfAbsent(name, absent -> new Line(fate));
        seen.differs |= !seen.first.equals(fate);
        seen.passes += code == null ? 0 : 1;
        if (kept.size() > KEPT) {
            kept.pollLastEntry();
        }
    }

    boolean allAlike() {
        return kept.values().stream().noneMatch(line -> line.differs)
                && kept.values().stream().anyMatch(line -> line.passes > 1);
    }
}
