package dev.warptune.common.space;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Every combination of values, constraints aside. An index is a mixed-radix number whose digits are positions in the
 * parameters' lists, with the last parameter fastest.
 */
final class Grid {
    private final List<Parameter> parameters;
    private final Config size;
    private final Datum[][] data;
    private final long[] strides;
    private final long combinations;

    /** @throws ArithmeticException when the combinations do not fit a long */
    Grid(List<Parameter> parameters, Config size) {
        this.parameters = List.copyOf(parameters);
        this.size = size;
        data = new Datum[parameters.size()][];
        strides = new long[parameters.size()];
        long stride = 1;
        for (int p = parameters.size() - 1; p >= 0; p--) {
            data[p] = parameters.get(p).values().stream().map(Datum::of).toArray(Datum[]::new);
            strides[p] = stride;
            stride = Math.multiplyExact(stride, data[p].length);
        }
        combinations = stride;
    }

    List<Parameter> parameters() {
        return parameters;
    }

    Config size() {
        return size;
    }

    long combinations() {
        return combinations;
    }

    long combinations(int[] someParameters) {
        long product = 1;
        for (int parameter : someParameters) {
            product *= radix(parameter);
        }
        return product;
    }

    int width() {
        return data.length;
    }

    int radix(int parameter) {
        return data[parameter].length;
    }

    long stride(int parameter) {
        return strides[parameter];
    }

    int digit(long index, int parameter) {
        return (int) (index / strides[parameter] % radix(parameter));
    }

    /** @param slot a parameter's position, or a size's if it is past the parameters */
    boolean holdsIntegers(int slot) {
        Collection<Value> values =
                slot < width() ? parameters.get(slot).values() : size.values().values();
        return values.stream().allMatch(Value.Int.class::isInstance);
    }

    Datum datum(int parameter, int digit) {
        return data[parameter][digit];
    }

    Config config(long index) {
        Objects.checkIndex(index, combinations);
        Map<String, Value> values = new LinkedHashMap<>();
        for (int p = 0; p < width(); p++) {
            values.put(parameters.get(p).name(), parameters.get(p).values().get(digit(index, p)));
        }
        return new Config(values);
    }

    /** A digit for each parameter, -1 for those left out. Empty if the config has a name or value unknown here. */
    Optional<int[]> digits(Config config) {
        int[] digits = new int[width()];
        int found = 0;
        for (int p = 0; p < width(); p++) {
            Value value = config.values().get(parameters.get(p).name());
            digits[p] = value == null ? -1 : parameters.get(p).values().indexOf(value);
            found += digits[p] < 0 ? 0 : 1;
        }
        return found == config.values().size() ? Optional.of(digits) : Optional.empty();
    }

    Bindings bindings(long index) {
        Bindings bindings = new Bindings(width() + size.values().size());
        bind(index, bindings);
        int slot = width();
        for (Value value : size.values().values()) {
            bindings.set(slot++, Datum.of(value));
        }
        return bindings;
    }

    void bind(long index, Bindings bindings) {
        for (int p = 0; p < width(); p++) {
            bindings.set(p, data[p][digit(index, p)]);
        }
    }
}
