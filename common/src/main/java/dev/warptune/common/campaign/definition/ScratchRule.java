package dev.warptune.common.campaign.definition;

import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An array whose length may differ between variants.
 *
 * @param answer the array's first elements, if they are an output
 */
public record ScratchRule(
        String name, ElementType type, Formula length, ArrayRule.Contents contents, Optional<ArrayRule> answer)
        implements Signature.Rule {
    @Override
    public Argument evaluate(Bindings sizes) {
        return new Argument.Scratch(
                name,
                type,
                contents.at(sizes, 1),
                answer.map(rule -> rule.evaluate(sizes)).orElse(null));
    }

    @Override
    public Stream<Formula> formulas() {
        return Stream.of(length);
    }

    @Override
    public List<BigDecimal> numbers(LaunchScope scope) throws UnlaunchableException {
        return List.of(scope.numberOrPlaceholder(name, length));
    }
}
