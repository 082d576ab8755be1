package dev.warptune.common.campaign.definition;

import dev.warptune.common.config.Value;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** An array with parameters in the names of its files. The files for all their values are on the device at once. */
public record AlternativesRule(ArrayRule array, List<Dimension> parameters, Vocabulary vocabulary)
        implements Signature.Rule {
    private static final int MAX_COMBINATIONS = 64;

    @Override
    public String name() {
        return array.name();
    }

    @Override
    public ElementType type() {
        return array.type();
    }

    @Override
    public Argument evaluate(Bindings sizes) {
        List<List<Value>> values =
                parameters.stream().map(parameter -> parameter.values(sizes)).toList();
        double combinations = values.stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
        if (combinations > MAX_COMBINATIONS) {
            throw array.files()
                    .get(0)
                    .entry()
                    .mistake(
                            "the parameters in the names of this array's files have more combinations than the limit of "
                                    + MAX_COMBINATIONS);
        }
        Set<Argument.Array> arrays = new LinkedHashSet<>();
        for (int combination = 0; combination < combinations; combination++) {
            int rest = combination;
            for (int i = 0; i < parameters.size(); rest /= values.get(i++).size()) {
                sizes.set(
                        vocabulary.slot(parameters.get(i).name()),
                        Datum.of(values.get(i).get(rest % values.get(i).size())));
            }
            arrays.add(array.evaluate(sizes));
        }
        return new Argument.Alternatives(name(), type(), List.copyOf(arrays));
    }

    @Override
    public Stream<Formula> formulas() {
        return array.files().stream().flatMap(ArrayFileRule::formulas);
    }

    @Override
    public List<BigDecimal> numbers(LaunchScope scope) {
        return List.of(BigDecimal.valueOf(scope.argument(name()).arrays().indexOf(array.evaluate(scope.bindings()))));
    }
}
