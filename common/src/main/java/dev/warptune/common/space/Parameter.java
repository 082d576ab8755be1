package dev.warptune.common.space;

import dev.warptune.common.config.Value;
import java.util.List;

/** @param values at least one, and none twice */
public record Parameter(String name, List<Value> values) {
    public Parameter {
        values = List.copyOf(values);
    }
}
