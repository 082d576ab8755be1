package dev.warptune.common.campaign.yaml;

import dev.warptune.common.campaign.definition.AlternativesRule;
import dev.warptune.common.campaign.definition.ArrayFileRule;
import dev.warptune.common.campaign.definition.ArrayRule;
import dev.warptune.common.campaign.definition.Dimension;
import dev.warptune.common.campaign.definition.Formula;
import dev.warptune.common.campaign.definition.ScratchRule;
import dev.warptune.common.campaign.definition.Signature;
import dev.warptune.common.campaign.definition.Vocabulary;
import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.document.Mapping;
import dev.warptune.common.campaign.files.ArrayFile;
import dev.warptune.common.campaign.files.FileTree;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Expression;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Fill;
import dev.warptune.common.workload.Placeholders;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads an array: its length, its contents and, for an output, its tolerance. */
record ArrayReader(Vocabulary vocabulary, FileTree tree, Path folder, Map<String, Entry> parameters) {
    private enum FillKind {
        RANDOM,
        NORMAL,
        ZEROS,
        INDEX
    }

    Signature.Rule argument(Item item, Optional<Mapping> tolerances) {
        Mapping keys = item.keys();
        if (!keys.flag("scratch") && !item.has("output_length")) {
            ArrayRule array = array(item, "length", tolerances);
            List<String> names = parametersIn(array);
            if (names.isEmpty()) {
                return array;
            } else if (item.output() && !item.has("expected")) {
                throw keys.require("file")
                        .mistake(
                                "an output whose file depends on a parameter needs 'expected', since the reference runs on only one of the files");
            }
            return new AlternativesRule(
                    array,
                    names.stream()
                            .map(name ->
                                    Dimension.parameter(name, Objects.requireNonNull(parameters.get(name)), vocabulary))
                            .toList(),
                    vocabulary);
        }
        keys.forbid(
                "an array whose length may vary is filled with zeros, a value, its index or plain random numbers",
                "file",
                "sorted",
                "unique");
        if (!item.has("output_length")) {
            String why = "a scratch array is not verified; if its first elements are an output, give 'output_length'";
            keys.forbid(why, "expected", "rtol", "atol");
            if (item.output()) {
                throw keys.require("output").mistake(why);
            }
        }
        return new ScratchRule(
                item.name(),
                item.type().element(),
                inElements(item, keys.require("length"), vocabulary::perDevice),
                contents(item, Optional.empty()),
                keys.find("output_length").map(given -> sameForAllVariants(array(item, "output_length", tolerances))));
    }

    /** A constant that has a {@code value} becomes an array of one scalar or vector. */
    ArrayRule constant(Item item) {
        if (!item.has("value")) {
            return sameForAllVariants(array(item, "length", Optional.empty()));
        }
        Entry value = item.scalarValue();
        return new ArrayRule(
                item.name(),
                item.type().element(),
                Optional.of(vocabulary.perSize(
                        value.place(),
                        value.label(),
                        Integer.toString(item.type().lanes()))),
                List.of(),
                repeating(item, value),
                Optional.empty());
    }

    private List<String> parametersIn(ArrayRule array) {
        return array.files().stream()
                .flatMap(file -> file.names().stream())
                .filter(parameters::containsKey)
                .distinct()
                .toList();
    }

    private ArrayRule sameForAllVariants(ArrayRule array) {
        if (!parametersIn(array).isEmpty()) {
            throw array.files()
                    .get(0)
                    .entry()
                    .mistake(
                            "the file of a constant, or of an array with 'output_length', may depend on sizes but not on the parameter "
                                    + parametersIn(array).get(0));
        }
        return array;
    }

    private ArrayRule array(Item item, String lengthKey, Optional<Mapping> tolerances) {
        Mapping keys = item.keys();
        ElementType type = item.type().element();
        Function<Entry, ArrayFileRule> file = written -> new ArrayFileRule(
                written,
                vocabulary,
                entry -> read(
                        entry, type, Placeholders.names(written.text()).stream().anyMatch(vocabulary::isSize)));
        Optional<ArrayFileRule> input = keys.find("file").map(file);
        Optional<ArrayFileRule> expected = keys.find("expected").map(file);
        List<ArrayFileRule> files =
                Stream.concat(input.stream(), expected.stream()).toList();
        if (files.isEmpty() && !item.has(lengthKey)) {
            throw keys.mistake("give a 'length' for an array, or a 'value' for a scalar");
        }
        Optional<Function<Bindings, Argument.Output>> output = Optional.empty();
        if (item.output()) {
            if (item.has("output") && !keys.flag("output")) {
                keys.forbid("only an output can have an expected result", "expected");
                keys.forbid("this makes the array an output, but 'output' says that it is none", "output_length");
            }
            Argument.Output tolerance = Tolerances.output(type, keys, tolerances);
            output = Optional.of(bindings -> new Argument.Output(
                    tolerance.rtol(),
                    tolerance.atol(),
                    tolerance.atolGuessed(),
                    expected.map(answer -> answer.at(bindings).hash()).orElse(null)));
        } else {
            keys.forbid("only an output has a tolerance; add 'output: true'", "rtol", "atol");
        }
        return new ArrayRule(
                item.name(),
                type,
                keys.find(lengthKey).map(length -> inElements(item, length, this::sharedLength)),
                files,
                contents(item, input),
                output);
    }

    private ArrayFile read(Entry entry, ElementType type, boolean bySize) {
        ArrayFile file = ArrayFile.read(entry, type, tree, folder);
        if (bySize) {
            tree.dependsOnSizes(tree.require(folder, entry, entry.text()), file.hash());
        }
        return file;
    }

    private Formula sharedLength(Entry length) {
        Formula formula = vocabulary.perDevice(length);
        if (length.label().matches("arguments\\..*\\.length") && !vocabulary.usesOnlySizes(formula)) {
            throw formula.mistake(vocabulary.whyNotPerSize(formula)
                    + "; for working memory add 'scratch: true', or 'output_length' if it starts with the answer");
        }
        return vocabulary.perSize(length);
    }

    /** The file counts the length of an array of vectors in vectors; this converts it to elements. */
    static Formula inElements(Item item, Entry length, Function<Entry, Formula> compile) {
        Formula written = compile.apply(length);
        int lanes = item.type().lanes();
        return lanes == 1 ? written : compile.apply(length.saying(lanes + " * (" + length.text() + ")"));
    }

    private ArrayRule.Contents contents(Item item, Optional<ArrayFileRule> file) {
        Mapping keys = item.keys();
        Optional<Entry> value = keys.find("fill")
                .filter(fill -> !Expression.canName(fill.text()) || vocabulary.slot(fill.text()) >= 0)
                // Where a size is called "normal", the word means that size.
                .filter(fill -> Stream.of(FillKind.RANDOM, FillKind.ZEROS, FillKind.INDEX)
                        .noneMatch(kind -> kind.name().equalsIgnoreCase(fill.text())));
        FillKind kind = value.isPresent()
                ? FillKind.ZEROS
                : keys.find("fill").map(ArrayReader::kind).orElse(FillKind.RANDOM);
        if (kind != FillKind.NORMAL) {
            keys.forbid("this applies only to 'fill: normal'", "mean", "std");
        }
        if (file.isPresent()) {
            keys.forbid("an array has a 'fill' or a 'file', not both", "fill");
        } else if (kind == FillKind.NORMAL) {
            return NormalRule.read(item, vocabulary);
        } else if (kind == FillKind.RANDOM) {
            return RandomRule.read(
                    item.entry(), keys, item.type().element(), item.entry().label(), vocabulary);
        }
        keys.forbid("this applies only to 'fill: random'", Item.RANDOM_KEYS.toArray(String[]::new));
        if (value.isPresent()) {
            ArrayRule.Contents repeated = repeating(item, value.get());
            return (sizes, length) -> {
                Fill fill = repeated.at(sizes, length);
                return fill instanceof Fill.Random one && one.min().signum() == 0 ? new Fill.Zeros() : fill;
            };
        }
        if (file.isPresent()) {
            return (sizes, length) -> new Fill.File(file.get().at(sizes).hash());
        }
        Fill fill = kind == FillKind.ZEROS ? new Fill.Zeros() : new Fill.Index();
        return (sizes, length) -> fill;
    }

    private static FillKind kind(Entry fill) {
        if (fill.text().equals("ones")) {
            throw fill.mistake("unknown value 'ones'; did you mean the number 1?");
        }
        return fill.oneOf(FillKind.values());
    }

    /** Fills the array with one value, as a random range whose min and max are equal. */
    private ArrayRule.Contents repeating(Item item, Entry entry) {
        Optional<Formula> value = Optional.of(vocabulary.perSize(entry));
        return new RandomRule(entry.origin(), item.type().element(), 0, value, value, false, false);
    }
}
