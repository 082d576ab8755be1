package dev.warptune.common.space;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;

/** The variants next to a variant, found without listing the space. */
public final class Neighbours {
    /** For a parameter with more values than this, only those 1, 2, 4... places away are tried. */
    private static final int MOST_VALUES = 32;

    private final Space space;
    private final LongPredicate valid;

    public Neighbours(Space space) {
        this(space, space::contains);
    }

    /** @param valid is used instead of the space's constraints */
    public Neighbours(Space space, LongPredicate valid) {
        this.space = space;
        this.valid = valid;
    }

    /**
     * The variants that differ in one parameter. If the constraints let a parameter change only together with another,
     * as {@code X * Y == 256} does, also the variants that differ in it and in one more.
     */
    public List<Long> of(long index) {
        Set<Long> found = new LinkedHashSet<>();
        for (int p = 0; p < space.parameters().size(); p++) {
            long[] moved = moves(index, p);
            int before = found.size();
            Arrays.stream(moved).filter(valid).forEach(found::add);
            if (found.size() == before) {
                for (long invalid : moved) {
                    mended(invalid, p).ifPresent(found::add);
                }
            }
        }
        return List.copyOf(found);
    }

    private OptionalLong mended(long invalid, int kept) {
        for (int p = 0; p < space.parameters().size(); p++) {
            for (long moved : p == kept ? new long[0] : moves(invalid, p)) {
                if (valid.test(moved)) {
                    return OptionalLong.of(moved);
                }
            }
        }
        return OptionalLong.empty();
    }

    /** The indices that differ in this parameter alone, the nearest value first. */
    private long[] moves(long index, int parameter) {
        int values = space.parameters().get(parameter).values().size();
        int digit = space.digit(index, parameter);
        return IntStream.iterate(1, step -> step < values, step -> values > MOST_VALUES ? 2 * step : step + 1)
                .flatMap(step -> IntStream.of(digit - step, digit + step))
                .filter(other -> other >= 0 && other < values)
                .mapToLong(other -> space.withDigit(index, parameter, other))
                .toArray();
    }
}
