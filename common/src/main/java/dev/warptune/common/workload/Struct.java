package dev.warptune.common.workload;

import java.util.List;

/**
 * Consecutive arguments that the kernel takes as one parameter, by value: a structure or a vector.
 *
 * @param type its name in the source; may be empty for CUDA, which does not need it
 * @param first the place of its first field among the workload's arguments
 * @param offsets of each field, in bytes
 */
public record Struct(String name, String type, int first, List<Integer> offsets, int bytes, int alignment) {
    public Struct {
        offsets = List.copyOf(offsets);
    }
}
