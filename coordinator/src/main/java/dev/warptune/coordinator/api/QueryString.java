package dev.warptune.coordinator.api;

import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.query.Comparison;
import dev.warptune.coordinator.query.Selection;
import io.javalin.http.Context;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The parameters of a query that are not plain text. */
final class QueryString {
    private QueryString() {}

    /** A parameter with no value means true. */
    static boolean flag(Context http, String name) {
        String typed = Objects.requireNonNullElse(http.queryParam(name), "false");
        return switch (typed.toLowerCase(Locale.ROOT)) {
            case "", "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw Problem.badInput(name + " is true or false, not '" + typed + "'");
        };
    }

    static double number(Context http, String name, double otherwise) {
        String typed = http.queryParam(name);
        try {
            return typed == null ? otherwise : Double.parseDouble(typed);
        } catch (NumberFormatException e) {
            throw Problem.badInput(name + " is a number, not '" + typed + "'");
        }
    }

    static @Nullable Double within(Context http) {
        return http.queryParam("within") == null ? null : number(http, "within", 0);
    }

    static Comparison.Question question(Context http, Selection selection) {
        String typed = http.queryParam("origin");
        Comparison.Source origin = typed == null
                ? null
                : Arrays.stream(Comparison.Source.values())
                        .filter(source -> source.toString().equals(typed))
                        .findFirst()
                        .orElseThrow(() ->
                                Problem.badInput("origin is measured, imported or replayed, not '" + typed + "'"));
        return new Comparison.Question(selection, number(http, "within", Comparison.WITHIN_PERCENT), origin);
    }
}
