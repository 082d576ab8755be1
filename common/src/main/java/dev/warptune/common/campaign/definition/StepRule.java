package dev.warptune.common.campaign.definition;

import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.expression.Bindings;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One function's launches. A kernel without steps has one such rule, which runs once.
 *
 * @param used the names of all the arguments that the function reaches
 * @param place its file and line
 */
public record StepRule(
        String place, LaunchRule launch, Optional<Formula> when, Optional<Formula> repeat, Set<String> used) {
    public Stream<Formula> formulas() {
        return Stream.of(launch.formulas(), when.stream(), repeat.stream()).flatMap(Function.identity());
    }

    long times(Bindings bindings) throws UnlaunchableException {
        if (when.isPresent() && !when.get().evaluateForLaunch(bindings).truth()) {
            return 0;
        }
        return repeat.isEmpty() ? 1 : repeat.get().wholeForLaunch(bindings, 0, VariantFactory.MAX_LAUNCHES);
    }
}
