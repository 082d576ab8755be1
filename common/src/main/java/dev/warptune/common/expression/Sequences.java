package dev.warptune.common.expression;

import dev.warptune.common.expression.Datum.Sequence;
import dev.warptune.common.expression.Datum.Text;
import java.math.BigInteger;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Operations on lists, tuples, ranges and strings. Each charges its steps before it does the work. */
final class Sequences {
    private static final int MAX_RANGE = 1_000_000;

    private Sequences() {}

    static List<Datum> items(Datum iterable, Bindings bindings) throws ExpressionException {
        if (iterable instanceof Sequence sequence) {
            return sequence.items();
        } else if (iterable instanceof Text text) {
            bindings.spend(text.value().length());
            return text.value()
                    .codePoints()
                    .<Datum>mapToObj(c -> new Text(Character.toString(c)))
                    .toList();
        }
        throw new ExpressionException(iterable.type() + " has no items");
    }

    /** Charges a step for each item, for a caller that will visit them all. */
    static List<Datum> allItems(Datum iterable, Bindings bindings) throws ExpressionException {
        List<Datum> items = items(iterable, bindings);
        bindings.spend(items.size());
        return items;
    }

    static Datum item(Datum sequence, Datum index, Bindings bindings) throws ExpressionException {
        List<Datum> items = items(sequence, bindings);
        if (!(index instanceof Datum.Whole whole)) {
            throw new ExpressionException("an index must be an int, not " + index.type());
        }
        double position = whole.real() < 0 ? whole.real() + items.size() : whole.real();
        if (position < 0 || position >= items.size()) {
            throw new ExpressionException("index " + index + " is outside " + sequence);
        }
        return items.get((int) position);
    }

    static boolean contains(Datum container, Datum wanted, Bindings bindings) throws ExpressionException {
        if (container instanceof Text text) {
            if (!(wanted instanceof Text part)) {
                throw new ExpressionException("'in' cannot look for " + wanted.type() + " in a str");
            }
            bindings.spend((long) text.value().length() * part.value().length());
            return text.value().contains(part.value());
        }
        List<Datum> items = items(container, bindings);
        if (items instanceof Range range && wanted instanceof Datum.Int whole) {
            return range.holds(whole.value());
        }
        for (Datum item : items) {
            bindings.spend(1);
            if (ComparisonOperator.EQUAL.holds(item, wanted, bindings)) {
                return true;
            }
        }
        return false;
    }

    static boolean joinable(Datum left, Datum right) {
        return left instanceof Sequence a
                ? a.kind() != Sequence.Kind.RANGE && right instanceof Sequence b && a.kind() == b.kind()
                : left instanceof Text && right instanceof Text;
    }

    static Datum join(Datum left, Datum right, Bindings bindings) throws ExpressionException {
        if (left instanceof Text a && right instanceof Text b) {
            bindings.spend((long) a.value().length() + b.value().length());
            return new Text(a.value() + b.value());
        }
        List<Datum> items = new ArrayList<>(allItems(left, bindings));
        items.addAll(allItems(right, bindings));
        return new Sequence(((Sequence) left).kind(), items);
    }

    static Datum repeat(Datum unit, Datum.Whole count, Bindings bindings) throws ExpressionException {
        int times = Math.max(0, (int) count.real());
        List<Datum> once = items(unit, bindings);
        bindings.spend((long) times * Math.max(1, once.size()));
        if (unit instanceof Text text) {
            return new Text(text.value().repeat(times));
        }
        List<Datum> items = new ArrayList<>();
        for (int i = 0; i < times; i++) {
            items.addAll(once);
        }
        return new Sequence(((Sequence) unit).kind(), items);
    }

    static Datum range(BigInteger start, BigInteger stop, BigInteger step) throws ExpressionException {
        if (step.signum() == 0) {
            throw new ExpressionException("the step of a range is zero");
        }
        BigInteger span = step.signum() > 0 ? stop.subtract(start) : start.subtract(stop);
        BigInteger size = span.max(BigInteger.ZERO)
                .add(step.abs())
                .subtract(BigInteger.ONE)
                .divide(step.abs());
        if (size.compareTo(BigInteger.valueOf(MAX_RANGE)) > 0) {
            throw new ExpressionException("a range of " + size + " items is past the limit of " + MAX_RANGE);
        } else if (Math.max(Math.max(start.bitLength(), stop.bitLength()), step.bitLength()) >= Long.SIZE - 1) {
            throw new ExpressionException("a range goes past the limit of 2**62");
        }
        return new Sequence(Sequence.Kind.RANGE, new Range(start.longValue(), step.longValue(), size.intValue()));
    }

    private static final class Range extends AbstractList<Datum> {
        private final long start;
        private final long step;
        private final int size;

        Range(long start, long step, int size) {
            this.start = start;
            this.step = step;
            this.size = size;
        }

        boolean holds(long value) {
            long last = start + (size - 1) * step;
            return size > 0
                    && value >= Math.min(start, last)
                    && value <= Math.max(start, last)
                    && (value - start) % step == 0;
        }

        @Override
        public Datum get(int index) {
            return new Datum.Int(start + Objects.checkIndex(index, size) * step);
        }

        @Override
        public int size() {
            return size;
        }
    }
}
