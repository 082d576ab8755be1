package dev.warptune.common.config;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** A value for each parameter of a variant, or for each size of a target, in the campaign file's order. */
public record Config(@JsonValue Map<String, Value> values) {
    public static final Config EMPTY = new Config(Map.of());

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Config {
        values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
    }

    /** Map's hash adds up the entries' hashes, which gives a large space only a few thousand distinct values. */
    @Override
    public int hashCode() {
        int hash = 0;
        for (Map.Entry<String, Value> entry : values.entrySet()) {
            hash += new SplittableRandom(((long) entry.getKey().hashCode() << 32)
                            + entry.getValue().hashCode())
                    .nextInt();
        }
        return hash;
    }

    /** As people type it: {@code BLOCK=256,VEC=4}. */
    @Override
    public String toString() {
        return values.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + entry.getValue())
                .collect(Collectors.joining(","));
    }
}
