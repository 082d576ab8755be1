package dev.warptune.common.campaign.definition;

import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.campaign.document.Numbers;
import dev.warptune.common.campaign.files.ArrayFile;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Struct;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A kernel's arguments, and the symbols that are filled before it runs.
 *
 * @param argumentRules with each field of a struct as an argument of its own
 */
public record Signature(List<Rule> argumentRules, List<ArrayRule> constantRules, List<Struct> structs) {
    public sealed interface Rule permits ScalarRule, ArrayRule, ScratchRule {
        Argument evaluate(Bindings sizes);
    }

    public record ScalarRule(String name, ElementType type, Formula value) implements Rule {
        @Override
        public Argument evaluate(Bindings sizes) {
            return new Argument.Scalar(name, type);
        }
    }

    Signature(List<Rule> argumentRules, List<ArrayRule> constantRules) {
        this(argumentRules, constantRules, List.of());
    }

    public List<Argument> arguments(Bindings sizes) {
        return argumentRules.stream().map(rule -> rule.evaluate(sizes)).toList();
    }

    public List<Argument.Array> constants(Bindings sizes) {
        return constantRules.stream().map(rule -> rule.evaluate(sizes)).toList();
    }

    public Stream<Formula> scalarFormulas() {
        return argumentRules.stream().flatMap(rule -> perVariant(rule).stream());
    }

    public Stream<ArrayFile> files() {
        return Stream.concat(argumentRules.stream(), constantRules.stream())
                .flatMap(rule -> rule instanceof ScratchRule scratch ? scratch.answer().stream() : Stream.of(rule))
                .flatMap(rule -> rule instanceof ArrayRule array ? array.files().stream() : Stream.empty());
    }

    /** @param arguments what {@link #arguments} gave for the variant's size */
    public List<BigDecimal> scalars(List<Argument> arguments, Bindings variant, DeferredFormulas deferral)
            throws UnlaunchableException {
        List<BigDecimal> scalars = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            Argument argument = arguments.get(i);
            Optional<Formula> formula = perVariant(argumentRules.get(i));
            if (formula.isPresent()) {
                scalars.add(
                        deferral.takesArgument(argument.name(), formula.get())
                                ? BigDecimal.ONE
                                : number(argument, formula.get(), variant));
            }
        }
        return scalars;
    }

    /** A scalar's value, or a scratch array's length. */
    public static BigDecimal number(Argument argument, Formula formula, Bindings variant) throws UnlaunchableException {
        Datum value = formula.evaluateForLaunch(variant);
        if (argument instanceof Argument.Scratch scratch) {
            long least = scratch.answer() == null ? 0 : scratch.answer().length();
            long length = Numbers.whole(value).orElse(-1);
            if (length < least || length > ArrayRule.MAX_BYTES / scratch.type().bytes()) {
                throw formula.unlaunchable("is " + value + ", but this length is a whole number from " + least
                        + " up to the limit of 1 TiB for an array");
            }
            return BigDecimal.valueOf(length);
        }
        return Numbers.within(argument.type(), value)
                .orElseThrow(() -> formula.unlaunchable("is " + Numbers.misfit(argument.type(), value)));
    }

    private static Optional<Formula> perVariant(Rule rule) {
        if (rule instanceof ScratchRule scratch) {
            return Optional.of(scratch.length());
        }
        return rule instanceof ScalarRule scalar ? Optional.of(scalar.value()) : Optional.empty();
    }
}
