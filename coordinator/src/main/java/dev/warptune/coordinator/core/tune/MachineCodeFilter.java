package dev.warptune.coordinator.core.tune;

import dev.warptune.common.content.Hash;
import dev.warptune.common.message.Measurement;
import dev.warptune.common.outcome.MachineCode;
import dev.warptune.coordinator.core.Effect;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Decides which of a target's machine code the store keeps: each kernel once, and past a limit only the finalists'. */
final class MachineCodeFilter {
    private static final long MOST_CHARS = 256L << 20;

    private final Consumer<Effect> effects;
    private final Set<Hash> kept = new HashSet<>();
    private long chars;

    MachineCodeFilter(Consumer<Effect> effects) {
        this.effects = effects;
    }

    /** A job sends each kernel only once, so this is for every measurement, even one that is no longer wanted. */
    void offer(Measurement measurement, boolean finalist) {
        MachineCode code = measurement.code();
        if (code != null && (finalist || chars < MOST_CHARS) && kept.add(code.hash())) {
            chars += code.packed().length();
            effects.accept(new Effect.KeepCode(code));
        }
    }
}
