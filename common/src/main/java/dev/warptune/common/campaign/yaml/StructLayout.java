package dev.warptune.common.campaign.yaml;

import dev.warptune.common.campaign.definition.Signature;
import dev.warptune.common.workload.Struct;
import java.util.ArrayList;
import java.util.List;

/**
 * Arguments at their offsets, as a C compiler for a 64-bit machine places the fields of a struct.
 *
 * @param bytes padded to the alignment
 */
record StructLayout(List<Signature.Rule> rules, List<Integer> offsets, int bytes, int alignment) {
    /** A tensor map is never a field, so its own size does not matter here. */
    static StructLayout of(Signature.Rule rule) {
        int bytes = rule instanceof Signature.ScalarRule scalar ? scalar.type().bytes() : Long.BYTES;
        return new StructLayout(List.of(rule), List.of(0), bytes, bytes);
    }

    static StructLayout of(List<StructLayout> fields) {
        List<Signature.Rule> rules = new ArrayList<>();
        List<Integer> offsets = new ArrayList<>();
        int end = 0;
        int alignment = 1;
        for (StructLayout field : fields) {
            int start = roundUp(end, field.alignment);
            rules.addAll(field.rules);
            field.offsets.forEach(offset -> offsets.add(start + offset));
            end = start + field.bytes;
            alignment = Math.max(alignment, field.alignment);
        }
        return new StructLayout(rules, offsets, end, alignment).typeAligned(alignment);
    }

    /** Aligns as a type declaration does, which also pads the size. */
    StructLayout typeAligned(int to) {
        return new StructLayout(rules, offsets, roundUp(bytes, to), to);
    }

    /** Aligns as a field declaration does, which moves the field without padding it. */
    StructLayout fieldAligned(int to) {
        return new StructLayout(rules, offsets, bytes, to);
    }

    Struct struct(String name, String type, int first) {
        return new Struct(name, type, first, offsets, bytes, alignment);
    }

    private static int roundUp(int bytes, int multiple) {
        return (bytes + multiple - 1) / multiple * multiple;
    }
}
