package dev.warptune.common.campaign.t1;

import dev.warptune.common.campaign.definition.Formula;
import dev.warptune.common.campaign.definition.Vocabulary;
import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.document.Mapping;
import dev.warptune.common.campaign.document.Numbers;
import dev.warptune.common.campaign.files.FileTree;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.npy.Npy;
import dev.warptune.common.workload.ElementType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Restates a T1 array's contents. Generated elements and raw files become .npy files of the submission, so that the
 * coordinator and its workers need to support neither.
 */
final class T1Arrays {
    private static final long MAX_GENERATED_BYTES = 128 << 20;
    private static final int MAX_STEPS_PER_ELEMENT = 200;

    private enum FillType {
        CONSTANT,
        RANDOM,
        GENERATOR,
        BINARYRAW,
        SCRIPT,
        BINARYHDF,
        UNINITIALIZED
    }

    record Shape(String name, ElementType type, long length) {
        long bytes() {
            return length * type.bytes();
        }
    }

    private final FileTree tree;
    private final Path folder;
    private final T1Notes notes;
    private long generatedBytes;

    T1Arrays(FileTree tree, Path folder, T1Notes notes) {
        this.tree = tree;
        this.folder = folder;
        this.notes = notes;
    }

    /** The keys that fill a campaign's array. */
    Map<String, Entry> input(Entry entry, Mapping fields, Shape shape) {
        Map<String, Entry> keys = new LinkedHashMap<>();
        Entry value = fields.find("FillValue").orElse(entry.as("0"));
        switch (fillType(fields)) {
            case CONSTANT, UNINITIALIZED -> {
                if (sign(value) == 0) {
                    keys.put("fill", value.as("zeros"));
                } else {
                    keys.put("min", value);
                    keys.put("max", value);
                }
            }
            case RANDOM -> {
                // Give both bounds and the seed, so that an argument and its copy in constant memory are equal.
                keys.put("min", sign(value) < 0 ? value : value.as("0"));
                keys.put("max", sign(value) < 0 ? value.as("0") : sign(value) == 0 ? value.as("1") : value);
                keys.put(
                        "seed",
                        fields.find("RandomSeed")
                                .orElse(entry.as(Integer.toString(shape.name().hashCode()))));
            }
            default ->
                file(fields, shape, "t1#" + shape.name() + ".npy", notes::obstacle)
                        .ifPresent(file -> keys.put("file", file));
        }
        return keys;
    }

    /** The file with the right answer. Empty, with a caveat, if the baseline has to give the answer instead. */
    Optional<Entry> expected(Mapping reference, Shape shape) {
        return file(
                reference,
                shape,
                "t1#" + shape.name() + ".expected.npy",
                (field, cause) ->
                        notes.caveat(field, cause + ", so " + shape.name() + " is compared with the baseline's"));
    }

    private static FillType fillType(Mapping fields) {
        return fields.find("FillType")
                .map(type -> type.oneOf(FillType.values()))
                .orElse(FillType.CONSTANT);
    }

    private static int sign(Entry value) {
        return Numbers.parse(value.text())
                .flatMap(Datum::number)
                .orElseThrow(() -> value.mistake("expected a number but found " + Entry.quote(value.text())))
                .signum();
    }

    private Optional<Entry> file(Mapping fields, Shape shape, String name, BiConsumer<Entry, String> lacking) {
        FillType fill = fillType(fields);
        if (fill != FillType.CONSTANT && fill != FillType.GENERATOR && fill != FillType.BINARYRAW) {
            lacking.accept(
                    fields.require("FillType"),
                    Entry.quote(fields.require("FillType").text()) + " is not supported here");
            return Optional.empty();
        }
        Entry source = fields.require(fill == FillType.CONSTANT ? "FillValue" : "DataSource");
        Path made = folder.resolve(name);
        if (tree.has(made)) {
            return Optional.of(source.as(name));
        }
        Optional<FileTree.Content> elements =
                fill == FillType.BINARYRAW ? raw(source, shape, lacking) : generated(source, shape, lacking);
        byte[] header = Npy.header(shape.type(), shape.length());
        elements.ifPresent(content ->
                tree.make(made, () -> new SequenceInputStream(new ByteArrayInputStream(header), content.open())));
        return elements.map(content -> source.as(name));
    }

    private Optional<FileTree.Content> raw(Entry source, Shape shape, BiConsumer<Entry, String> lacking) {
        Optional<Path> file = FileTree.path(source.text())
                .map(path -> FileTree.resolve(folder, path))
                .filter(tree::has);
        if (file.isEmpty()) {
            lacking.accept(source, "the file " + Entry.quote(source.text()) + " is absent");
            return Optional.empty();
        }
        try (InputStream content = tree.open(file.get())) {
            long bytes = content.transferTo(OutputStream.nullOutputStream());
            if (bytes != shape.bytes()) {
                throw source.mistake(Entry.quote(source.text()) + " has " + bytes + " bytes, but " + shape.name()
                        + " has " + shape.bytes());
            }
        } catch (IOException e) {
            throw source.mistake(Entry.quote(source.text()) + ": " + FileTree.cause(e));
        }
        return Optional.of(() -> tree.open(file.get()));
    }

    private Optional<FileTree.Content> generated(Entry source, Shape shape, BiConsumer<Entry, String> lacking) {
        Formula formula = new Vocabulary(Map.of("i", source.as("0")), Map.of()).perVariant(source);
        generatedBytes += shape.bytes();
        if (shape.type() == ElementType.FLOAT16 || generatedBytes > MAX_GENERATED_BYTES) {
            lacking.accept(
                    source,
                    (shape.type() == ElementType.FLOAT16
                                    ? "an array of half cannot be generated"
                                    : "the generated arrays are past the limit of 128 MiB in all")
                            + "; use BinaryRaw");
            return Optional.empty();
        } else if (!notes.runnable()) {
            return Optional.empty();
        }
        ByteBuffer bytes = ByteBuffer.allocate((int) shape.bytes());
        Bindings index = new Bindings(1);
        for (long i = 0; i < shape.length(); i++) {
            index.set(0, new Datum.Int(i));
            if (!(formula.evaluate(index) instanceof Datum.Numeric number)) {
                throw formula.mistake("is not a number at i = " + i);
            } else if (index.steps() > MAX_STEPS_PER_ELEMENT * (i + 10_000)) {
                throw formula.mistake(
                        "takes more than the limit of " + MAX_STEPS_PER_ELEMENT + " steps for an element");
            } else {
                put(bytes, shape.type(), number);
            }
        }
        return Optional.of(() -> new ByteArrayInputStream(bytes.array()));
    }

    /** Converts as C does. */
    private static void put(ByteBuffer bytes, ElementType type, Datum.Numeric number) {
        long bits = switch (type) {
            case FLOAT32 -> Float.floatToRawIntBits((float) number.real());
            case FLOAT64 -> Double.doubleToRawLongBits(number.real());
            default -> number instanceof Datum.Whole whole ? whole.big().longValue() : (long) number.real();
        };
        for (int i = 0; i < type.bytes(); i++) {
            bytes.put((byte) (bits >>> (i * Byte.SIZE)));
        }
    }
}
