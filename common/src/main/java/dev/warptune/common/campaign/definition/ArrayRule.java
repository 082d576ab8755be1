package dev.warptune.common.campaign.definition;

import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.document.Numbers;
import dev.warptune.common.campaign.files.ArrayFile;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Fill;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * An array whose length and contents may depend on the sizes.
 *
 * @param length absent when a file gives it
 * @param files the .npy files that must be as long as the array
 */
public record ArrayRule(
        String name,
        ElementType type,
        Optional<Formula> length,
        List<ArrayFileRule> files,
        Contents contents,
        Optional<Function<Bindings, Argument.Output>> output)
        implements Signature.Rule {
    public static final long MAX_BYTES = 1L << 40;

    @FunctionalInterface
    public interface Contents {
        Fill at(Bindings sizes, long length);
    }

    @Override
    public Argument.Array evaluate(Bindings sizes) {
        long elements = length.isPresent()
                ? elements(length.get(), sizes)
                : files.get(0).at(sizes).length();
        for (ArrayFileRule rule : files) {
            ArrayFile file = rule.at(sizes);
            if (file.length() != elements) {
                throw file.entry()
                        .mistake(Entry.quote(file.entry().text()) + " holds " + file.length()
                                + " elements, but the array's length is " + elements);
            }
        }
        return new Argument.Array(
                name,
                type,
                elements,
                contents.at(sizes, elements),
                output.map(rule -> rule.apply(sizes)).orElse(null));
    }

    public boolean hasExpectedFile() {
        return files.stream().anyMatch(file -> file.entry().label().endsWith(".expected"));
    }

    private long elements(Formula formula, Bindings sizes) {
        Datum value = formula.evaluate(sizes);
        long elements = Numbers.whole(value).orElse(0);
        if (elements < 1 || elements > MAX_BYTES / type.bytes()) {
            throw formula.mistake(
                    "is " + value + ", but a length is a whole number from 1 up to the limit of 1 TiB for an array");
        }
        return elements;
    }
}
