package dev.warptune.common.campaign.definition;

import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.workload.Argument;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** The values from which the numbers of one launch's arguments are worked out. */
public final class LaunchScope {
    private final Signature signature;
    private final List<Argument> arguments;
    private final Bindings bindings;
    private final DeferredFormulas deferral;

    /** The memory from an argument's first element to the end of its array, which starts {@code offset} bytes earlier. */
    record Window(long offset, long bytes) {}

    /** @param arguments what the signature gave for the variant's size */
    LaunchScope(Signature signature, List<Argument> arguments, Bindings bindings, DeferredFormulas deferral) {
        this.signature = signature;
        this.arguments = arguments;
        this.bindings = bindings;
        this.deferral = deferral;
    }

    /** An argument that the launch does not use need have no valid numbers, unless it brings memory. */
    List<BigDecimal> numbers(Set<String> used) throws UnlaunchableException {
        List<BigDecimal> numbers = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            Signature.Rule rule = signature.argumentRules().get(i);
            boolean needed =
                    used.contains(rule.name()) || rule instanceof ScratchRule || rule instanceof AlternativesRule;
            numbers.addAll(
                    needed
                            ? rule.numbers(this)
                            : Collections.nCopies(arguments.get(i).numbers(), BigDecimal.ZERO));
        }
        return numbers;
    }

    Bindings bindings() {
        return bindings;
    }

    Argument argument(String name) {
        return arguments.stream()
                .filter(argument -> argument.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** A scalar's value or a scratch array's length, which is 1 until a device has worked it out. */
    BigDecimal numberOrPlaceholder(String name, Formula formula) throws UnlaunchableException {
        return deferral.takesArgument(name, formula)
                ? BigDecimal.ONE
                : Signature.number(argument(name), formula, bindings);
    }

    Window window(String name) throws UnlaunchableException {
        Signature.Rule rule = signature.rule(name);
        if (rule instanceof ViewRule view) {
            return view.window(this);
        } else if (rule instanceof ScratchRule) {
            return new Window(
                    0, rule.numbers(this).get(0).longValue() * rule.type().bytes());
        }
        int chosen =
                rule instanceof AlternativesRule ? rule.numbers(this).get(0).intValue() : 0;
        return new Window(0, argument(name).arrays().get(chosen).bytes());
    }
}
