package dev.warptune.worker.pipeline;

import dev.warptune.common.content.Hash;
import dev.warptune.common.message.Measurement;
import dev.warptune.common.outcome.MachineCode;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.compile.Instructions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Attaches machine code to a job's results: each kernel's code once, to the first variant that passes with it. */
final class MachineCodeReporter {
    /** The most characters of machine code in one report, since Kafka limits a message's size. */
    private static final int MOST_CHARS = 4 << 20;

    private final Map<Long, Hash> byIndex = new HashMap<>();
    private final Set<Hash> seen = new HashSet<>();
    private final Map<Hash, MachineCode> unsent = new HashMap<>();
    private int chars;

    /** Packs the code now, while the job does not hold the device. */
    void compiled(long index, Compiled.Binary binary) {
        byIndex.put(index, binary.code());
        if (seen.add(binary.code())) {
            Instructions.of(binary).ifPresent(code -> unsent.put(code.hash(), code));
        }
    }

    Measurement measurement(long index, Outcome outcome) {
        Hash hash = byIndex.get(index);
        if (hash == null || !(outcome instanceof Outcome.Passed passed)) {
            return new Measurement(index, outcome);
        }
        MachineCode code = full() ? null : unsent.remove(hash);
        chars += code == null ? 0 : code.packed().length();
        return new Measurement(index, passed.withMachineCode(hash), code);
    }

    /** Whether the report that is being gathered can take no more. */
    boolean full() {
        return chars > MOST_CHARS;
    }

    void sent() {
        chars = 0;
    }
}
