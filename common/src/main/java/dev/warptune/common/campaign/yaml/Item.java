package dev.warptune.common.campaign.yaml;

import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.document.Mapping;
import java.util.List;

/**
 * An argument, a field of a struct or a constant, as written.
 *
 * @param name prefixed with the names of the enclosing structs, as in {@code params.x}
 */
record Item(Entry entry, Mapping keys, String name) {
    static final List<String> RANDOM_KEYS = List.of("min", "max", "sorted", "unique", "seed", "mean", "std");

    boolean has(String key) {
        return keys.find(key).isPresent();
    }

    boolean isStruct() {
        return has("fields");
    }

    /** Whether it refers to the memory of another argument. */
    boolean isAlias() {
        return AliasReader.KINDS.stream().anyMatch(this::has);
    }

    /** Must not be called for a struct. */
    ValueType type() {
        return ValueType.read(keys.require("type"));
    }

    boolean output() {
        return keys.flag("output") || has("expected") || has("output_length");
    }

    /** Returns the {@code value} entry, and refuses the keys that only arrays have. */
    Entry scalarValue() {
        String why = "this is for arrays, but 'value' makes " + name + " a scalar";
        keys.forbid(why, "length", "fill", "file", "expected", "rtol", "atol", "scratch", "output_length");
        keys.forbid(why, RANDOM_KEYS.toArray(String[]::new));
        if (output()) {
            throw keys.require("output").mistake(why + "; use an array of length 1");
        }
        return keys.require("value");
    }
}
