package dev.warptune.worker.pipeline;

import dev.warptune.common.content.Blobs;
import dev.warptune.common.message.DeviceKind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The interface to a back end: it finds devices, and gives a runner for each. */
public interface Backend {
    DeviceKind.Backend id();

    /** The prefix of its devices' names. */
    default String name() {
        return id().name().toLowerCase(Locale.ROOT);
    }

    /** Whether this value of {@code --device} belongs to this back end. */
    boolean owns(String device);

    /**
     * @param devices values that it {@linkplain #owns owns}
     * @param replayDelay what a variant takes on a device that runs no code
     * @param expected the extra toolchain that will have the first work, if that is known
     * @param scratch an empty private folder, which the caller deletes after closing the devices
     * @throws Problem when a device, its driver or its compiler is missing
     */
    OpenDevices open(List<String> devices, Duration replayDelay, Optional<String> expected, Blobs blobs, Path scratch);
}
