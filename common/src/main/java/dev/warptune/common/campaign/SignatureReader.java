package dev.warptune.common.campaign;

import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Fill;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads {@code arguments} and {@code constants}, and settles the tolerance of each output. */
final class SignatureReader {
    private static final Pattern NAME = Pattern.compile("(?:::)?[A-Za-z_][\\w:]{0,199}");
    private static final List<String> CONSTANT_KEYS =
            List.of("name", "type", "length", "value", "fill", "min", "max", "sorted", "unique", "seed", "file");
    private static final List<String> ARGUMENT_KEYS = Stream.concat(
                    CONSTANT_KEYS.stream(), Stream.of("output", "expected", "rtol", "atol"))
            .toList();
    private static final String[] RANDOM_KEYS = {"min", "max", "sorted", "unique", "seed"};

    private enum FillKind {
        RANDOM,
        ZEROS,
        INDEX
    }

    private record Item(Entry entry, Section keys, String name, ElementType type) {
        boolean output() {
            return keys.flag("output") || keys.find("expected").isPresent();
        }
    }

    private final Vocabulary vocabulary;
    private final Tree tree;
    private final Path folder;
    private final Optional<Section> verify;

    SignatureReader(Vocabulary vocabulary, Tree tree, Path folder, Optional<Section> verify) {
        this.vocabulary = vocabulary;
        this.tree = tree;
        this.folder = folder;
        this.verify = verify;
    }

    Signature read(Section top) {
        List<Item> arguments = items(top.require("arguments").items(), ARGUMENT_KEYS);
        boolean floatOutputs =
                arguments.stream().anyMatch(item -> item.output() && item.type().floating());
        // A campaign's tolerance is meant for its floats, if it has any, and must not loosen the integers beside them.
        return new Signature(
                arguments.stream()
                        .map(item ->
                                argument(item, item.type().floating() || !floatOutputs ? verify : Optional.empty()))
                        .toList(),
                items(top.items("constants"), CONSTANT_KEYS).stream()
                        .map(this::constant)
                        .toList());
    }

    private static List<Item> items(List<Entry> entries, List<String> keys) {
        Map<String, Item> items = new LinkedHashMap<>();
        for (Entry unnamed : entries) {
            Entry nameEntry = new Section(unnamed, keys).require("name");
            String name = nameEntry.text();
            if (!NAME.matcher(name).matches()) {
                throw nameEntry.mistake(Entry.quote(name) + " is not a C identifier");
            } else if (items.containsKey(name)) {
                throw nameEntry.mistake("the name '" + name + "' is used twice");
            }
            Entry entry = unnamed.labelled(unnamed.label() + "." + name);
            Section section = new Section(entry, keys);
            items.put(name, new Item(entry, section, name, type(section.require("type"))));
        }
        return List.copyOf(items.values());
    }

    private static ElementType type(Entry entry) {
        ElementType meant = switch (entry.text()) {
            case "half" -> ElementType.FLOAT16;
            case "float" -> ElementType.FLOAT32;
            case "double" -> ElementType.FLOAT64;
            case "int" -> ElementType.INT32;
            default -> null;
        };
        if (meant != null) {
            throw entry.mistake("unknown value '" + entry.text() + "'; did you mean '" + meant + "'?");
        }
        return entry.oneOf(ElementType.values());
    }

    private Signature.Rule argument(Item item, Optional<Section> tolerances) {
        if (item.keys().find("value").isEmpty()) {
            return array(item, tolerances);
        }
        return new Signature.ScalarRule(item.name(), item.type(), vocabulary.perVariant(scalarValue(item)));
    }

    /** A symbol with a value is an array of one element, drawn from a range of one number. */
    private ArrayRule constant(Item item) {
        if (item.keys().find("value").isEmpty()) {
            return array(item, Optional.empty());
        }
        Entry entry = scalarValue(item);
        Optional<Formula> value = Optional.of(vocabulary.perSize(entry));
        return new ArrayRule(
                item.name(),
                item.type(),
                Optional.of(vocabulary.perSize(entry.place(), entry.label(), "1")),
                List.of(),
                new RandomRule(entry.origin(), item.type(), 0, value, value, false, false),
                null);
    }

    private static Entry scalarValue(Item item) {
        String why = "this is for arrays, but 'value' makes " + item.name() + " a scalar";
        item.keys().forbid(why, "length", "fill", "file", "expected", "rtol", "atol");
        item.keys().forbid(why, RANDOM_KEYS);
        if (item.output()) {
            throw item.keys().require("output").mistake(why + "; use an array of length 1");
        }
        return item.keys().require("value");
    }

    private ArrayRule array(Item item, Optional<Section> tolerances) {
        Section keys = item.keys();
        Optional<ArrayFile> input = keys.find("file").map(entry -> ArrayFile.read(entry, item.type(), tree, folder));
        Optional<ArrayFile> expected =
                keys.find("expected").map(entry -> ArrayFile.read(entry, item.type(), tree, folder));
        List<ArrayFile> files = Stream.concat(input.stream(), expected.stream()).toList();
        if (files.isEmpty() && keys.find("length").isEmpty()) {
            throw keys.mistake("give a 'length' for an array, or a 'value' for a scalar");
        }
        Argument.Output output = null;
        if (item.output()) {
            if (keys.find("output").isPresent() && !keys.flag("output")) {
                throw keys.require("expected").mistake("only an output can have an expected result");
            }
            output = Tolerances.output(
                    item.type(), keys, tolerances, expected.map(ArrayFile::hash).orElse(null));
        } else {
            keys.forbid("only an output has a tolerance; add 'output: true'", "rtol", "atol");
        }
        return new ArrayRule(
                item.name(),
                item.type(),
                keys.find("length").map(vocabulary::perSize),
                files,
                contents(item, input),
                output);
    }

    private ArrayRule.Contents contents(Item item, Optional<ArrayFile> file) {
        Section keys = item.keys();
        FillKind kind =
                keys.find("fill").map(entry -> entry.oneOf(FillKind.values())).orElse(FillKind.RANDOM);
        if (file.isPresent()) {
            keys.forbid("an array has a 'fill' or a 'file', not both", "fill");
        } else if (kind == FillKind.RANDOM) {
            return RandomRule.read(item.entry(), keys, item.type(), item.entry().label(), vocabulary);
        }
        keys.forbid("this applies only to 'fill: random'", RANDOM_KEYS);
        Fill fill = file.isPresent()
                ? new Fill.File(file.get().hash())
                : kind == FillKind.ZEROS ? new Fill.Zeros() : new Fill.Index();
        return (sizes, length) -> fill;
    }
}
