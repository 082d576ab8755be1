package dev.warptune.common.expression;

import dev.warptune.common.config.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What an expression evaluates to. */
public sealed interface Datum {
    /** As Python's {@code bool}. */
    boolean truth();

    /** Python's name for the type. */
    String type();

    static Datum of(Value value) {
        if (value instanceof Value.Int whole) {
            return new Int(whole.value());
        } else if (value instanceof Value.Real real) {
            return new Real(real.value());
        } else if (value instanceof Value.Bool bool) {
            return Bool.of(bool.value());
        }
        return new Text(value.toString());
    }

    /** Empty for what is not a finite number. True is 1. */
    default Optional<BigDecimal> number() {
        if (this instanceof Int whole) {
            return Optional.of(BigDecimal.valueOf(whole.value()));
        } else if (this instanceof Whole whole) {
            return Optional.of(new BigDecimal(whole.big()));
        } else if (this instanceof Real real && Double.isFinite(real.value())) {
            double value = real.value();
            return Optional.of(value == Math.rint(value) ? new BigDecimal(value) : BigDecimal.valueOf(value));
        }
        return Optional.empty();
    }

    sealed interface Numeric extends Datum {
        double real();

        @Override
        default boolean truth() {
            return real() != 0;
        }
    }

    sealed interface Whole extends Numeric {
        BigInteger big();

        @Override
        default String type() {
            return "int";
        }
    }

    record Int(long value) implements Whole {
        // Searches hash these often, and a record's generated methods are slow under the C1 JIT compiler.
        @Override
        public boolean equals(Object other) {
            return other instanceof Int whole && value == whole.value;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(value);
        }

        @Override
        public BigInteger big() {
            return BigInteger.valueOf(value);
        }

        @Override
        public double real() {
            return (double) value;
        }

        @Override
        public String toString() {
            return Long.toString(value);
        }
    }

    /** Only for what does not fit an {@link Int}. */
    record Big(BigInteger big) implements Whole {
        @Override
        public double real() {
            return big.doubleValue();
        }

        @Override
        public String toString() {
            return big.toString();
        }
    }

    enum Bool implements Whole {
        FALSE,
        TRUE;

        static Bool of(boolean value) {
            return value ? TRUE : FALSE;
        }

        @Override
        public boolean truth() {
            return this == TRUE;
        }

        @Override
        public BigInteger big() {
            return truth() ? BigInteger.ONE : BigInteger.ZERO;
        }

        @Override
        public double real() {
            return truth() ? 1 : 0;
        }

        @Override
        public String type() {
            return "bool";
        }

        @Override
        public String toString() {
            return truth() ? "True" : "False";
        }
    }

    record Real(double value) implements Numeric {
        @Override
        public double real() {
            return value;
        }

        @Override
        public String type() {
            return "float";
        }

        @Override
        public String toString() {
            return Double.toString(value);
        }
    }

    record Text(String value) implements Datum {
        @Override
        public boolean truth() {
            return !value.isEmpty();
        }

        @Override
        public String type() {
            return "str";
        }

        @Override
        public String toString() {
            return "'" + value + "'";
        }
    }

    record Sequence(Kind kind, List<Datum> items) implements Datum {
        public enum Kind {
            LIST,
            TUPLE,
            RANGE
        }

        @Override
        public boolean truth() {
            return !items.isEmpty();
        }

        @Override
        public String type() {
            return kind.name().toLowerCase(Locale.ROOT);
        }

        /** Leaves out the items, which may be very many. */
        @Override
        public String toString() {
            return "a " + type() + " of " + items.size();
        }
    }
}
