package dev.warptune.common.space;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.expression.Expression;
import dev.warptune.common.expression.ExpressionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.Spliterators;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;

/** Builds spaces whose constraints are on lines 1, 2, ... */
final class Spaces {
    private Spaces() {}

    /** Parameters named A, B, C, ..., each with the values 0 to {@code radix - 1}. */
    static Space of(int width, int radix, String... constraints) {
        List<Value> values =
                LongStream.range(0, radix).<Value>mapToObj(Value.Int::new).toList();
        return of(
                IntStream.range(0, width)
                        .mapToObj(p -> new Parameter(name(p), values))
                        .toList(),
                List.of(constraints));
    }

    static Space of(List<Parameter> parameters, List<String> texts) {
        List<String> names =
                new ArrayList<>(parameters.stream().map(Parameter::name).toList());
        names.add("n");
        List<Constraint> constraints = new ArrayList<>();
        for (String text : texts) {
            constraints.add(new Constraint("line " + (constraints.size() + 1), compile(text, names)));
        }
        return Space.of("parameters", parameters, constraints, new Config(Map.of("n", new Value.Int(12))));
    }

    static Expression compile(String text, List<String> names) {
        try {
            return Expression.compile(text, names);
        } catch (ExpressionException e) {
            throw new AssertionError(text, e);
        }
    }

    static String name(int parameter) {
        return Character.toString('A' + parameter);
    }

    /** Such as {@code A + B + C}. */
    static String joined(int width, String operator) {
        return IntStream.range(0, width).mapToObj(Spaces::name).collect(Collectors.joining(operator));
    }

    static List<Long> take(PrimitiveIterator.OfLong indices, long most) {
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(indices, 0), false)
                .limit(most)
                .toList();
    }

    static List<Long> list(PrimitiveIterator.OfLong indices) {
        return take(indices, Long.MAX_VALUE);
    }
}
