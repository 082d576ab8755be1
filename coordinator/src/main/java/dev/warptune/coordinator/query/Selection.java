package dev.warptune.coordinator.query;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.expression.Expression;
import dev.warptune.common.expression.ExpressionException;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.history.TargetRecord;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which devices and sizes a question is about. What is left out matches everything.
 *
 * @param device a part of its name, in any case
 * @param sizes as typed: {@code n=4096}, or several with commas between
 */
public record Selection(@Nullable String arch, @Nullable String device, List<String> sizes) {
    public Selection {
        sizes = sizes.stream().flatMap(typed -> Arrays.stream(typed.split(","))).toList();
        for (String size : sizes) {
            if (size.indexOf('=') < 1) {
                throw Problem.badInput("a size is written like n=4096, not '" + size + "'");
            }
            number(size);
        }
    }

    boolean matches(TargetRecord target) {
        return (arch == null || target.kind().arch().equalsIgnoreCase(arch.strip()))
                && (device == null || target.kind().modelHas(device))
                && sizes.stream().allMatch(size -> holds(target.size(), size));
    }

    private static boolean holds(Config size, String typed) {
        int equals = typed.indexOf('=');
        Value value = size.values().get(typed.substring(0, equals).strip());
        return value != null && number(typed).compareTo(Datum.of(value).number().orElseThrow()) == 0;
    }

    /** Written as in a campaign: {@code 4096}, {@code 1e6}, {@code 2**20}. */
    private static BigDecimal number(String size) {
        try {
            return Expression.compile(size.substring(size.indexOf('=') + 1).strip(), List.of())
                    .evaluate(new Bindings(0))
                    .number()
                    .orElseThrow(() -> Problem.badInput("the size " + size + " is not a number"));
        } catch (ExpressionException e) {
            throw Problem.badInput("the size " + size + " is not a number: " + e.getMessage());
        }
    }
}
