package dev.warptune.coordinator.core.tune;

import dev.warptune.common.content.Hash;
import dev.warptune.common.message.Measurement;
import dev.warptune.common.outcome.MachineCode;
import dev.warptune.coordinator.core.Effect;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Chooses which machine code the store keeps: each kernel once and, past a size limit, only that of finalists. */
final class MachineCodeFilter {
    private static final long MOST_CHARS = 256L << 20;

    private final Consumer<Effect> effects;
    private final Set<Hash> kept = new HashSet<>();
    private long chars;

    MachineCodeFilter(Consumer<Effect> effects) {
        this.effects = effects;
    }

    /** Call for every measurement, even an unwanted one, because a job sends each kernel's code only once. */
    void offer(Measurement measurement, boolean finalist) {
        MachineCode code = measurement.code();
        if (code != null && (finalist || chars < MOST_CHARS) && kept.add(code.hash())) {
            chars += code.packed().length();
            effects.accept(new Effect.KeepCode(code));
        }
    }
}
