package dev.warptune.worker.measure;

import dev.warptune.common.workload.Formal;
import java.util.Iterator;
import java.util.List;

/** Lays a kernel's parameters out as a device takes them. */
final class ParameterPacker {
    private ParameterPacker() {}

    /** @param bits an address or the bits of a scalar, for each of the workload's arguments */
    static long[] of(List<Formal> formals, List<Long> bits) {
        long[] words = new long[formals.stream().mapToInt(Formal::words).sum()];
        Iterator<Long> next = bits.iterator();
        int start = 0;
        for (Formal formal : formals) {
            for (int field = 0; field < formal.arguments().size(); field++) {
                long value = next.next();
                // Byte by byte, since a field of a packed struct may straddle two words.
                for (int i = 0; i < formal.arguments().get(field).passedBytes(); i++) {
                    int at = formal.offset(field) + i;
                    words[start + at / Long.BYTES] |=
                            ((value >>> (Byte.SIZE * i)) & 0xff) << (Byte.SIZE * (at % Long.BYTES));
                }
            }
            start += formal.words();
        }
        return words;
    }
}
