package dev.warptune.common.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The comparison operators. Integers and floats compare by their exact values. */
enum ComparisonOperator {
    EQUAL("=="),
    NOT_EQUAL("!="),
    LESS("<"),
    AT_MOST("<="),
    GREATER(">"),
    AT_LEAST(">="),
    IN("in"),
    NOT_IN("not in");

    private final String symbol;

    ComparisonOperator(String symbol) {
        this.symbol = symbol;
    }

    static @Nullable ComparisonOperator written(String text) {
        for (ComparisonOperator comparison : values()) {
            if (comparison.symbol.equals(text)) {
                return comparison;
            }
        }
        return null;
    }

    boolean holds(Datum left, Datum right, Bindings bindings) throws ExpressionException {
        if (this == IN || this == NOT_IN) {
            return Sequences.contains(right, left, bindings) == (this == IN);
        } else if (left instanceof Datum.Int a && right instanceof Datum.Int b) {
            return accepts(Long.compare(a.value(), b.value()));
        } else if (left instanceof Datum.Numeric a && right instanceof Datum.Numeric b) {
            boolean unordered = Double.isNaN(a.real()) || Double.isNaN(b.real());
            return unordered ? this == NOT_EQUAL : accepts(order(a, b));
        } else if (left instanceof Datum.Text a && right instanceof Datum.Text b) {
            bindings.spend(Math.min(a.value().length(), b.value().length()));
            return accepts(a.value().compareTo(b.value()));
        }
        boolean equality = this == EQUAL || this == NOT_EQUAL;
        if (left instanceof Datum.Sequence a
                && right instanceof Datum.Sequence b
                && a.kind() == b.kind()
                && (equality || a.kind() != Datum.Sequence.Kind.RANGE)) {
            return onItems(a.items(), b.items(), equality, bindings);
        } else if (equality) {
            return this == NOT_EQUAL;
        }
        throw new ExpressionException("'" + symbol + "' cannot compare " + left.type() + " with " + right.type());
    }

    private boolean onItems(List<Datum> a, List<Datum> b, boolean equality, Bindings bindings)
            throws ExpressionException {
        for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
            bindings.spend(1);
            if (!EQUAL.holds(a.get(i), b.get(i), bindings)) {
                return equality ? this == NOT_EQUAL : holds(a.get(i), b.get(i), bindings);
            }
        }
        return accepts(Integer.compare(a.size(), b.size()));
    }

    private static int order(Datum.Numeric a, Datum.Numeric b) {
        double x = a.real();
        double y = b.real();
        if (x != y) {
            return x < y ? -1 : 1;
        }
        // Integers that differ may round to one double, though only from 2^53 on.
        return Math.abs(x) < 0x1p53 || Double.isInfinite(x)
                ? 0
                : a.number().orElseThrow().compareTo(b.number().orElseThrow());
    }

    String symbol() {
        return symbol;
    }

    boolean orders() {
        return this != IN && this != NOT_IN;
    }

    boolean accepts(int order) {
        return switch (this) {
            case LESS -> order < 0;
            case AT_MOST -> order <= 0;
            case GREATER -> order > 0;
            case AT_LEAST -> order >= 0;
            case NOT_EQUAL -> order != 0;
            default -> order == 0;
        };
    }
}
