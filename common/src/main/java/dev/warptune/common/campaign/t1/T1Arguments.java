package dev.warptune.common.campaign.t1;

import dev.warptune.common.campaign.definition.ArrayRule;
import dev.warptune.common.campaign.definition.Formula;
import dev.warptune.common.campaign.definition.Vocabulary;
import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.document.Mapping;
import dev.warptune.common.campaign.document.Numbers;
import dev.warptune.common.campaign.yaml.CampaignFile;
import dev.warptune.common.campaign.yaml.ValueType;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.language.Dialect;
import dev.warptune.common.workload.ElementType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Restates a T1 file's Arguments and ReferenceArguments. */
final class T1Arguments {
    private static final Pattern TYPE = Pattern.compile("(bool|half|float|double|u?int(?:8|16|32|64)?+)(2|3|4|8|16)?");
    private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_]\\w{0,150}");

    /** KTT's default threshold, which is also the absolute difference that its relative method allows. */
    private static final String USUAL_THRESHOLD = "1e-4";

    private enum Memory {
        SCALAR,
        VECTOR,
        LOCAL,
        SYMBOL
    }

    private enum Access {
        READONLY,
        WRITEONLY,
        READWRITE
    }

    private enum Validation {
        ABSOLUTEDIFFERENCE,
        SIDEBYSIDECOMPARISON,
        SIDEBYSIDERELATIVECOMPARISON
    }

    /** @param lanes the elements in one item, such as 4 for a float4 */
    private record Item(ElementType type, long lanes) {}

    private final Dialect dialect;
    private final T1Names names;
    private final T1Arrays arrays;
    private final T1Notes notes;
    private final Map<String, Mapping> references = new LinkedHashMap<>();
    private final List<Entry> arguments = new ArrayList<>();
    private final List<Entry> constants = new ArrayList<>();
    private final List<Entry> localBytes = new ArrayList<>();

    T1Arguments(Mapping kernel, Dialect dialect, T1Names names, T1Arrays arrays, T1Notes notes) {
        this.dialect = dialect;
        this.names = names;
        this.arrays = arrays;
        this.notes = notes;
        for (Entry entry : kernel.items("ReferenceArguments")) {
            Mapping reference = notes.fields(
                    entry,
                    "Name",
                    "TargetName",
                    "FillType",
                    "FillValue",
                    "DataSource",
                    "ValidationMethod",
                    "ValidationThreshold");
            if (references.put(reference.require("TargetName").text(), reference) != null) {
                throw reference.require("TargetName").mistake("this argument has a reference already");
            }
        }
        kernel.find("Arguments").ifPresent(CampaignFile::requireFew);
        int place = 0;
        for (Entry entry : kernel.items("Arguments")) {
            place++;
            String written = Optional.ofNullable(entry.entries().get("Name"))
                    .map(Entry::text)
                    .orElse("");
            String name = IDENTIFIER.matcher(written).matches() ? written : "argument" + place;
            add(entry.labelled("Arguments." + name), name, written);
        }
        if (notes.runnable()) {
            for (Mapping unused : references.values()) {
                throw unused.require("TargetName").mistake("no Vector among the Arguments has this name");
            }
        }
    }

    List<Entry> arguments() {
        return arguments;
    }

    List<Entry> constants() {
        return constants;
    }

    /** The sizes of the arguments in local memory, which a campaign gives as the launch's shared memory. */
    List<Entry> localBytes() {
        return localBytes;
    }

    private void add(Entry entry, String name, String target) {
        Mapping fields = notes.fields(
                entry,
                "Name",
                "Type",
                "TypeSize",
                "Size",
                "MemoryType",
                "MemType",
                "AccessType",
                "Output",
                "FillType",
                "FillValue",
                "DataSource",
                "RandomSeed");
        Memory memory = fields.find("MemoryType")
                .map(type -> type.oneOf(Memory.values()))
                .orElse(Memory.VECTOR);
        Item item = item(fields);
        Map<String, Entry> keys = new LinkedHashMap<>();
        keys.put("name", entry.as(name));
        keys.put("type", fields.require("Type").as(item.type().toString()));
        if (memory == Memory.LOCAL) {
            Entry size = names.expression(fields.require("Size"));
            localBytes.add(size.as(
                    "(" + size.text() + ") * " + item.lanes() * item.type().bytes()));
        } else if (memory == Memory.SCALAR
                || (memory == Memory.SYMBOL && fields.find("Size").isEmpty())) {
            Optional<String> vector = ValueType.vectorName(item.type(), item.lanes())
                    .filter(unused -> memory == Memory.SCALAR
                            && !fields.require("Type").text().equals("custom"));
            if (item.lanes() > 1 && vector.isEmpty()) {
                notes.obstacle(
                        fields.require("Type"),
                        "a scalar must be one number, or for an argument a vector of up to 4, not a "
                                + Entry.quote(fields.require("Type").text()));
            }
            fields.find("FillType")
                    .filter(fill -> !fill.text().equalsIgnoreCase("Constant"))
                    .ifPresent(fill -> notes.caveat(fill, "a scalar is its FillValue, so this is passed over"));
            Entry value = names.expression(fields.require("FillValue"));
            vector.ifPresent(type -> keys.put("type", fields.require("Type").as(type)));
            keys.put("value", vector.isEmpty() ? value : value.as(Collections.nCopies((int) item.lanes(), value)));
            (memory == Memory.SCALAR ? arguments : constants).add(entry.as(keys));
        } else {
            T1Arrays.Shape shape = new T1Arrays.Shape(name, item.type(), length(fields, item));
            keys.put("length", fields.require("Size").as(Long.toString(shape.length())));
            keys.putAll(arrays.input(entry, fields, shape));
            Optional<Entry> space = fields.find("MemType");
            boolean constant = space.filter(type -> type.text().equalsIgnoreCase("Constant"))
                    .isPresent();
            space.filter(unused -> !constant).ifPresent(notes::idle);
            if (memory == Memory.SYMBOL || (constant && dialect.takes("constants"))) {
                constants.add(entry.as(keys));
            }
            if (memory == Memory.VECTOR) {
                addOutput(entry, fields, references.remove(target), shape, keys);
                arguments.add(entry.as(keys));
            }
        }
    }

    private Item item(Mapping fields) {
        Entry written = fields.require("Type");
        if (written.text().equals("custom")) {
            Entry size = fields.require("TypeSize");
            return new Item(ElementType.UINT8, count(size, size));
        }
        Matcher parts = TYPE.matcher(written.text());
        if (!parts.matches()) {
            throw written.mistake("unknown type " + Entry.quote(written.text())
                    + "; T1 has bool, int8 to uint64, half, float, double, vectors such as float4, and custom");
        }
        ElementType type = switch (parts.group(1)) {
            case "bool" -> ElementType.UINT8;
            case "half" -> ElementType.FLOAT16;
            case "float" -> ElementType.FLOAT32;
            case "double" -> ElementType.FLOAT64;
            case "int" -> ElementType.INT32;
            case "uint" -> ElementType.UINT32;
            default -> ElementType.valueOf(parts.group(1).toUpperCase(Locale.ROOT));
        };
        Item item = new Item(type, parts.group(2) == null ? 1 : Long.parseLong(parts.group(2)));
        long bytes = item.lanes() * type.bytes();
        fields.find("TypeSize")
                .filter(size -> Numbers.parseWhole(size.text()).orElse(0) != bytes)
                .ifPresent(size -> notes.caveat(
                        size, "it is passed over, since a " + written.text() + " has " + bytes + " bytes"));
        return item;
    }

    private long length(Mapping fields, Item item) {
        Entry size = fields.require("Size");
        long items = count(size, names.size(size));
        if (items > ArrayRule.MAX_BYTES / item.lanes() / item.type().bytes()) {
            throw size.mistake("the array is past the limit of 1 TiB");
        }
        return items * item.lanes();
    }

    private static long count(Entry written, Entry expression) {
        Formula formula = new Vocabulary(Map.of(), Map.of()).perSize(expression);
        Datum value = formula.evaluate(new Bindings(0));
        long count = Numbers.whole(value).orElse(0);
        if (count < 1) {
            throw written.mistake(
                    Entry.quote(written.text()) + " is " + value + ", but must be a whole number of at least 1"
                            + (value instanceof Datum.Sequence
                                    ? "; here a parameter's name means all its values, so write max(NAME)"
                                    : ""));
        }
        return count;
    }

    private void addOutput(
            Entry entry, Mapping fields, @Nullable Mapping reference, T1Arrays.Shape shape, Map<String, Entry> keys) {
        boolean readOnly = fields.find("AccessType")
                .filter(type -> type.oneOf(Access.values()) == Access.READONLY)
                .isPresent();
        if (!readOnly || fields.flag("Output") || reference != null) {
            keys.put("output", entry.as("true"));
        }
        if (reference == null) {
            return;
        }
        arrays.expected(reference, shape).ifPresent(file -> keys.put("expected", file));
        Optional<Entry> method = reference.find("ValidationMethod");
        Validation validation =
                method.map(name -> name.oneOf(Validation.values())).orElse(Validation.SIDEBYSIDECOMPARISON);
        if (validation == Validation.ABSOLUTEDIFFERENCE) {
            notes.caveat(method.orElseThrow(), "the threshold holds for each element's difference, not for their sum");
        }
        // KTT compares integers exactly, whatever the threshold.
        if (shape.type().floating()) {
            Entry threshold = reference.find("ValidationThreshold").orElse(entry.as(USUAL_THRESHOLD));
            boolean relative = validation == Validation.SIDEBYSIDERELATIVECOMPARISON;
            keys.put("rtol", relative ? threshold : entry.as("0"));
            keys.put("atol", relative ? entry.as(USUAL_THRESHOLD) : threshold);
        }
    }
}
