package dev.warptune.common.space;

import java.util.OptionalLong;

/** Counts the valid combinations of one group of parameters, and then finds any of them by its rank. */
final class CombinationCounter {
    private static final long GAVE_UP = -1;

    private final Cursor cursor;
    private long stepLimit;
    private final long count;

    CombinationCounter(AssignmentOrder group, long stepLimit) {
        this.cursor = new Cursor(group);
        this.stepLimit = stepLimit;
        this.count = countFrom(0);
        this.stepLimit = Long.MAX_VALUE;
    }

    /** Empty if counting went past the limit. */
    OptionalLong count() {
        return count == GAVE_UP ? OptionalLong.empty() : OptionalLong.of(count);
    }

    long steps() {
        return cursor.steps();
    }

    /** What the valid combination of this rank adds to an index. */
    long offset(long rank) {
        long ahead = rank;
        for (int level = 0; level < cursor.levels(); level++) {
            for (int digit = 0; ; digit++) {
                long below = cursor.move(level, digit) ? countFrom(level + 1) : 0;
                if (ahead < below) {
                    break;
                }
                ahead -= below;
            }
        }
        return cursor.offset();
    }

    private long countFrom(int level) {
        if (level == cursor.levels()) {
            return 1;
        }
        Long known = cursor.recall(level);
        if (known != null) {
            return known;
        }
        long stepsBefore = cursor.steps();
        long total = 0;
        for (int digit = 0; digit < cursor.radix(level); digit++) {
            long below = cursor.move(level, digit) ? countFrom(level + 1) : 0;
            if (below == GAVE_UP || cursor.steps() > stepLimit) {
                return GAVE_UP;
            }
            total += below;
        }
        cursor.remember(level, total, cursor.steps() - stepsBefore);
        return total;
    }
}
