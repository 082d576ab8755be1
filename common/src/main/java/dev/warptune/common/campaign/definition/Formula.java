package dev.warptune.common.campaign.definition;

import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.document.Numbers;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.expression.Expression;
import dev.warptune.common.expression.ExpressionException;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.ElementType;
import java.math.BigDecimal;
import java.util.OptionalLong;

/**
 * An expression with the place where it is written.
 *
 * @param label what it gives, such as {@code launch.grid}
 */
public record Formula(String place, String label, Expression expression) {
    /** For a formula whose failure is a mistake in the campaign. */
    public Datum evaluate(Bindings bindings) {
        try {
            return expression.evaluate(bindings);
        } catch (ExpressionException e) {
            throw mistake("cannot be evaluated: " + e.getMessage());
        }
    }

    /** For a formula whose failure only makes one variant unlaunchable. */
    Datum evaluateForLaunch(Bindings bindings) throws UnlaunchableException {
        try {
            return expression.evaluate(bindings);
        } catch (ExpressionException e) {
            throw unlaunchable("cannot be evaluated: " + e.getMessage());
        }
    }

    public BigDecimal evaluateAs(ElementType type, Bindings bindings) {
        Datum value = evaluate(bindings);
        return Numbers.within(type, value).orElseThrow(() -> mistake("is " + Numbers.misfit(type, value)));
    }

    public Problem mistake(String cause) {
        return Problem.badInput(place + ": " + describe(cause));
    }

    UnlaunchableException unlaunchable(String cause) {
        return new UnlaunchableException(describe(cause), place);
    }

    /** For a formula whose value must be a whole number within bounds. */
    long wholeForLaunch(Bindings bindings, long least, long most) throws UnlaunchableException {
        Datum value = evaluateForLaunch(bindings);
        OptionalLong whole = Numbers.whole(value);
        if (whole.isEmpty() || whole.getAsLong() < least || whole.getAsLong() > most) {
            throw unlaunchable("is " + value + ", but must be a whole number from " + least + " to " + most);
        }
        return whole.getAsLong();
    }

    private String describe(String cause) {
        return label + ": " + Entry.quote(expression.toString()) + " " + cause;
    }
}
