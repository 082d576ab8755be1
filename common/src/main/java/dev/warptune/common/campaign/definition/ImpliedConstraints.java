package dev.warptune.common.campaign.definition;

import dev.warptune.common.space.Constraint;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a campaign's tensor maps demand of the sizes, as constraints, so that no config is handed out where it fails. */
public final class ImpliedConstraints {
    private ImpliedConstraints() {}

    public static Stream<Constraint> of(Definition definition) {
        Vocabulary vocabulary = definition.vocabulary();
        List<Constraint> implied = new ArrayList<>();
        for (Signature.Rule rule : definition.signature().argumentRules()) {
            for (StepRule step : definition.program().steps()) {
                if (rule instanceof TensorMapRule map && step.used().contains(map.name())) {
                    String unless = step.when()
                            .map(when -> "not (" + when.expression() + ") or ")
                            .orElse("");
                    map.aligned()
                            .filter(stride -> !vocabulary.usesStep(stride))
                            .forEach(stride -> implied.add(new Constraint(
                                    stride.place(),
                                    vocabulary
                                            .perVariant(
                                                    stride.place(),
                                                    unless + "(" + stride.expression() + ") % " + map.multiple()
                                                            + " == 0")
                                            .expression())));
                }
            }
        }
        return implied.stream();
    }
}
