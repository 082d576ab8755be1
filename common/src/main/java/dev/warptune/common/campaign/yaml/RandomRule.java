package dev.warptune.common.campaign.yaml;

import dev.warptune.common.campaign.definition.ArrayRule;
import dev.warptune.common.campaign.definition.Formula;
import dev.warptune.common.campaign.definition.Settings;
import dev.warptune.common.campaign.definition.Vocabulary;
import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.document.Mapping;
import dev.warptune.common.campaign.document.Numbers;
import dev.warptune.common.content.Hash;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Fill;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** Random contents, whose bounds may depend on the sizes. */
record RandomRule(
        String origin,
        ElementType type,
        long seed,
        Optional<Formula> min,
        Optional<Formula> max,
        boolean sorted,
        boolean unique)
        implements ArrayRule.Contents {

    /** @param identity gives the default seed, so that the arrays of a campaign differ in their contents */
    static RandomRule read(Entry entry, Mapping array, ElementType type, String identity, Vocabulary vocabulary) {
        if (type.floating() && array.flag("unique")) {
            throw array.require("unique").mistake("only an array of integers can be unique");
        }

        return new RandomRule(
                entry.origin(),
                type,
                seed(array, identity),
                array.find("min").map(vocabulary::perSize),
                array.find("max").map(vocabulary::perSize),
                array.flag("sorted"),
                array.flag("unique"));
    }

    static long seed(Mapping array, String identity) {
        Hash hash = Hash.of(identity.getBytes(StandardCharsets.UTF_8));
        return array.find("seed")
                .map(Settings::seed)
                .orElse(ByteBuffer.wrap(hash.bytes()).getLong());
    }

    @Override
    public Fill at(Bindings sizes, long length) {
        BigDecimal high = max.map(bound -> bound.evaluateAs(type, sizes))
                .orElseGet(() -> type.floating() ? BigDecimal.ONE : Numbers.highest(type));
        // Whoever writes only "max: 63" wants indices, not negative numbers.
        boolean fromZero = type.floating() || (max.isPresent() && high.signum() >= 0);
        BigDecimal low = min.map(bound -> bound.evaluateAs(type, sizes))
                .orElseGet(() -> fromZero ? BigDecimal.ZERO : Numbers.lowest(type));
        if (low.compareTo(high) > 0) {
            throw Problem.badInput(origin + ": min " + low + " is above max " + high
                    + (min.isEmpty() || max.isEmpty() ? "; give both" : ""));
        } else if (unique && high.subtract(low).compareTo(BigDecimal.valueOf(length - 1)) < 0) {
            throw Problem.badInput(origin + ": there are not " + length + " unique values from " + low + " to " + high);
        }
        return new Fill.Random(seed, low, high, sorted, unique);
    }
}
