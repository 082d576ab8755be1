package dev.warptune.common.space;

import java.util.Arrays;

/** The valid indices in ascending order, by a depth-first search that remembers dead ends. */
final class AscendingIndices extends Indices {
    private final Cursor cursor;
    private final int[] pinned;
    private final long stepsPerIndex;
    private final int[] nextDigit;
    private final long[] stepsOnEntry;
    private int level;
    private int deepestFruitful = -1;
    private long stepsSpent;

    /**
     * @param pinned the digit that each parameter must have, or -1
     * @param stepsPerIndex the search gives up when finding the next index takes more steps than this
     */
    AscendingIndices(AssignmentOrder ascending, int[] pinned, long stepsPerIndex) {
        this.cursor = new Cursor(ascending);
        this.pinned = pinned;
        this.stepsPerIndex = stepsPerIndex;
        nextDigit = new int[pinned.length];
        stepsOnEntry = new long[pinned.length];
        enter(0);
    }

    static int[] unpinned(Grid grid) {
        int[] pinned = new int[grid.width()];
        Arrays.fill(pinned, -1);
        return pinned;
    }

    /** Whether the search has covered the whole space, as opposed to being unfinished or having given up. */
    boolean complete() {
        return level < 0;
    }

    long steps() {
        return cursor.steps();
    }

    @Override
    long find() {
        while (level >= 0 && cursor.steps() - stepsSpent <= stepsPerIndex) {
            if (nextDigit[level] == (pinned[level] < 0 ? cursor.radix(level) : pinned[level] + 1)) {
                leave();
            } else if (cursor.move(level, nextDigit[level]++)) {
                if (level == cursor.levels() - 1) {
                    deepestFruitful = level;
                    stepsSpent = cursor.steps();
                    return cursor.offset();
                } else if (cursor.recall(level + 1) == null) {
                    enter(level + 1);
                }
            }
        }
        return NONE;
    }

    private void enter(int deeper) {
        level = deeper;
        nextDigit[level] = Math.max(0, pinned[level]);
        stepsOnEntry[level] = cursor.steps();
        deepestFruitful = Math.min(deepestFruitful, level - 1);
    }

    private void leave() {
        if (deepestFruitful < level) {
            cursor.remember(level, 0, cursor.steps() - stepsOnEntry[level]);
        }
        level--;
    }
}
