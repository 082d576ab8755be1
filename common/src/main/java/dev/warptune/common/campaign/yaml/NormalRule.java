package dev.warptune.common.campaign.yaml;

import dev.warptune.common.campaign.definition.ArrayRule;
import dev.warptune.common.campaign.definition.Formula;
import dev.warptune.common.campaign.definition.Vocabulary;
import dev.warptune.common.campaign.document.Mapping;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Fill;
import java.util.Optional;

/** Normally distributed contents, whose mean and standard deviation may depend on the sizes. */
record NormalRule(ElementType type, long seed, Optional<Formula> mean, Optional<Formula> deviation)
        implements ArrayRule.Contents {
    static NormalRule read(Item item, Vocabulary vocabulary) {
        Mapping keys = item.keys();
        ElementType type = item.type().element();
        if (!type.floating()) {
            throw keys.require("fill")
                    .mistake("only floating-point numbers can be normal; for " + type + ", give 'min' and 'max'");
        }
        keys.forbid(
                "this applies only to 'fill: random'; 'fill: normal' takes 'mean', 'std' and 'seed'",
                "min",
                "max",
                "sorted",
                "unique");
        return new NormalRule(
                type,
                RandomRule.seed(keys, item.entry().label()),
                keys.find("mean").map(vocabulary::perSize),
                keys.find("std").map(vocabulary::perSize));
    }

    @Override
    public Fill at(Bindings sizes, long length) {
        double spread = number(deviation, sizes).orElse(1.0);
        if (spread <= 0) {
            throw deviation.orElseThrow().mistake("is " + spread + ", but a standard deviation is above 0");
        }
        return new Fill.Normal(seed, number(mean, sizes).orElse(0.0), spread);
    }

    private Optional<Double> number(Optional<Formula> formula, Bindings sizes) {
        return formula.map(given -> given.evaluateAs(type, sizes).doubleValue());
    }
}
