package dev.warptune.worker.measure;

import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.worker.runner.DeviceFault;
import java.math.BigDecimal;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.TreeSet;

/** How far one output may be from its right answer, and whether a greater difference may still be rounding. */
final class Tolerance {
    private static final int MOST_SAMPLED = 512;
    private static final int ENOUGH_VALUES = 48;
    private static final int FEW_VALUES = 8;
    /** Where rtol is 0, a default atol is at most this share of a typical value, or writing zeros could pass. */
    private static final double LARGEST_ATOL_SHARE = 0.01;

    private final ElementType type;
    private final Argument.Output written;
    private double typical;
    private double small;

    interface Answer {
        double element(long index) throws Failure, DeviceFault;

        /** The index of one of the first non-zero elements at or after {@code index}. */
        OptionalLong nonZeroFrom(long index) throws Failure, DeviceFault;
    }

    interface Test {
        boolean passes(double rtol, double atol) throws Failure, DeviceFault;
    }

    Tolerance(ElementType type, Argument.Output written) {
        this.type = type;
        this.written = written;
    }

    /**
     * Takes the median magnitude of the answer's distinct values as typical, so that zeros, a mask's value and outliers
     * do not count. Of several answers it keeps the largest, since a single sum may be near zero by chance.
     */
    void fit(long length, Answer answer) throws Failure, DeviceFault {
        List<Double> values = type.floating() ? magnitudes(length, answer) : List.of();
        if (!values.isEmpty()) {
            typical = Math.max(typical, values.get((values.size() - 1) / 2));
            small = Math.max(small, values.get((values.size() - 1) / 10));
        }
    }

    /** Distinct, positive, finite and in order. */
    private static List<Double> magnitudes(long length, Answer answer) throws Failure, DeviceFault {
        SplittableRandom places = new SplittableRandom(0);
        NavigableSet<Double> values = new TreeSet<>();
        for (int i = 0; values.size() < ENOUGH_VALUES && i < Math.min(MOST_SAMPLED, length); i++) {
            values.add(Math.abs(answer.element(length <= ENOUGH_VALUES ? i : places.nextLong(length))));
        }
        if (length > ENOUGH_VALUES && values.size() < FEW_VALUES && values.contains(0.0)) {
            // Random sampling misses the non-zero elements of a sparse answer.
            long from = 0;
            for (int i = 0; i < ENOUGH_VALUES && from < length; i++) {
                long index = answer.nonZeroFrom(from).orElse(length - 1);
                values.add(Math.abs(answer.element(index)));
                from = index + 1;
            }
        }
        return List.copyOf(values.subSet(0.0, false, Double.POSITIVE_INFINITY, false));
    }

    double rtol() {
        return written.rtol();
    }

    /**
     * A sum's rounding error grows with its terms, even if they cancel, and the typical element shows their size. So
     * the default atol is half the error allowed for a typical element. If a tenth of the elements are far smaller than
     * the rest, the atol is kept low enough that zeros cannot pass for them.
     */
    double atol() {
        if (!written.atolGuessed() || typical == 0) {
            return written.atol();
        } else if (written.rtol() == 0) {
            return Math.min(written.atol(), typical * LARGEST_ATOL_SHARE);
        }
        double most = Math.max(small / 2, written.atol());
        return Math.max(Math.min(written.rtol() / 2 * typical, most), underflow());
    }

    /** For an output that has failed: a round atol at which it would pass, if its differences look like rounding. */
    Optional<BigDecimal> atolForRounding(Test test) throws Failure, DeviceFault {
        double share = switch (type) {
            case BFLOAT16 -> 2e-2;
            case FLOAT16 -> 1e-2;
            case FLOAT32 -> 1e-3;
            case FLOAT64 -> 1e-7;
            default -> 0;
        };
        if (typical == 0 || !test.passes(share, share * typical)) {
            return Optional.empty();
        }
        // Twelve powers of ten above the rounding of a typical element cover any spread of magnitudes worth an atol.
        int least = (int) Math.floor(Math.log10(Math.max(atol(), share * typical * 1e-6)));
        for (int exponent = least; exponent < least + 12; exponent++) {
            for (int digit : List.of(1, 3)) {
                BigDecimal atol = BigDecimal.valueOf(digit, -exponent);
                if (test.passes(rtol(), atol.doubleValue())) {
                    return Optional.of(atol);
                }
            }
        }
        return Optional.empty();
    }

    /** Below this a type has no relative precision left, and hardware may flush a value to zero. */
    private double underflow() {
        return switch (type) {
            case FLOAT8_E4M3 -> 0x1p-9;
            case FLOAT8_E5M2 -> 0x1p-16;
            case FLOAT16 -> 0x1p-23;
            case FLOAT64 -> Double.MIN_NORMAL;
            default -> Float.MIN_NORMAL;
        };
    }
}
