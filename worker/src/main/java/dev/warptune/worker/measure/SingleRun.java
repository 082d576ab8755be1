package dev.warptune.worker.measure;

import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.file.Path;

/** Runs a request's first candidate once, as the last kernel of the process, for a profiler to watch. */
public final class SingleRun {
    private SingleRun() {}

    /** @param identity as for {@link Service#serve}, so that a campaign on the same device waits its turn */
    public static void run(Request request, byte[] harness, Path slateFile, String identity, Service.Opener opener)
            throws IOException, Failure, DeviceFault {
        Slate slate = new Slate(slateFile);
        try (HostLock lock = new HostLock(identity, slate)) {
            Device device;
            try (FileLock held = lock.acquire()) {
                device = opener.open(harness);
            }
            DeviceSession session = new DeviceSession(device, Sensors.NONE, slate, lock, reply -> {});
            try (DeviceSession.Turn turn = session.turn();
                    LoadedVariant loaded = session.load(request, session.prepare(request, 0), 0)) {
                // The first run warms the caches, for a campaign that wants them warm.
                loaded.run();
                loaded.run();
            }
        }
    }
}
