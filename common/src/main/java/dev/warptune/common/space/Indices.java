package dev.warptune.common.space;

import java.util.NoSuchElementException;
import java.util.PrimitiveIterator;

/** An iterator that looks for an index only when asked. */
abstract class Indices implements PrimitiveIterator.OfLong {
    static final long NONE = -1;

    private long found = NONE;

    /** The next index; {@link #NONE} at the end and ever after. */
    abstract long find();

    @Override
    public final boolean hasNext() {
        if (found == NONE) {
            found = find();
        }
        return found != NONE;
    }

    @Override
    public final long nextLong() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        long index = found;
        found = NONE;
        return index;
    }
}
