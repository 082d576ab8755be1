package dev.warptune.common.campaign;

import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A kernel's arguments, and the symbols that are filled before it runs. */
record Signature(List<Rule> argumentRules, List<ArrayRule> constantRules) {
    sealed interface Rule permits ScalarRule, ArrayRule {
        Argument evaluate(Bindings sizes);
    }

    record ScalarRule(String name, ElementType type, Formula value) implements Rule {
        @Override
        public Argument evaluate(Bindings sizes) {
            return new Argument.Scalar(name, type);
        }
    }

    List<Argument> arguments(Bindings sizes) {
        return argumentRules.stream().map(rule -> rule.evaluate(sizes)).toList();
    }

    List<Argument.Array> constants(Bindings sizes) {
        return constantRules.stream().map(rule -> rule.evaluate(sizes)).toList();
    }

    Stream<Formula> scalarFormulas() {
        return argumentRules.stream()
                .flatMap(rule -> rule instanceof ScalarRule scalar ? Stream.of(scalar.value()) : Stream.empty());
    }

    Stream<ArrayFile> files() {
        return Stream.concat(argumentRules.stream(), constantRules.stream())
                .flatMap(rule -> rule instanceof ArrayRule array ? array.files().stream() : Stream.empty());
    }

    List<BigDecimal> scalars(Bindings variant) throws UnlaunchableException {
        List<BigDecimal> scalars = new ArrayList<>();
        for (Rule rule : argumentRules) {
            if (rule instanceof ScalarRule scalar) {
                Datum value = scalar.value().evaluateForLaunch(variant);
                Optional<BigDecimal> number = Numbers.within(scalar.type(), value);
                if (number.isEmpty()) {
                    throw scalar.value().unlaunchable("is " + Numbers.misfit(scalar.type(), value));
                }
                scalars.add(number.get());
            }
        }
        return scalars;
    }
}
