package dev.warptune.worker.measure;

import dev.warptune.common.outcome.Conditions;
import java.util.Optional;
import java.util.OptionalLong;

/** What a device tells of its own state. Each answer is empty where the device has no such sensor. */
public interface Sensors {
    Sensors NONE = new Sensors() {};

    default Optional<Conditions> conditions() {
        return Optional.empty();
    }

    /** Whether another process is using the device. */
    default boolean shared() {
        return false;
    }

    /** Whether more than {@code known} other processes are using the device. */
    default boolean sharedBeyond(int known) {
        return shared();
    }

    /** A running total, which moves in steps. */
    default OptionalLong energyMillijoules() {
        return OptionalLong.empty();
    }
}
