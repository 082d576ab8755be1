package dev.warptune.worker.replay;

import dev.warptune.common.Internal;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.recording.Recording;
import dev.warptune.worker.pipeline.Backend;
import dev.warptune.worker.pipeline.OpenDevices;
import dev.warptune.worker.runner.Runner;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Recordings that stand in for devices. */
@Internal
public final class ReplayBackend implements Backend {
    private static final String PREFIX = "replay:";

    @Override
    public DeviceKind.Backend id() {
        return DeviceKind.Backend.REPLAY;
    }

    @Override
    public boolean owns(String device) {
        return device.startsWith(PREFIX);
    }

    @Override
    public OpenDevices open(
            List<String> devices, Duration replayDelay, Optional<String> expected, Blobs blobs, Path scratch) {
        Map<String, Recording> read = new HashMap<>();
        List<Runner> runners = new ArrayList<>();
        for (String device : devices) {
            Recording recording =
                    read.computeIfAbsent(device.substring(PREFIX.length()), file -> Recording.read(Path.of(file)));
            runners.add(new ReplayRunner(recording, PREFIX + runners.size(), replayDelay));
        }
        return () -> runners;
    }
}
