package dev.warptune.worker.cuda;

import com.sun.jna.NativeLibrary;
import dev.warptune.common.content.Hash;
import dev.warptune.common.outcome.Status;
import dev.warptune.worker.compile.Program;
import dev.warptune.worker.measure.Device;
import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.measure.SharedLibraries;
import dev.warptune.worker.runner.DeviceFault;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Loaded libraries of host functions. A function may keep a handle or a workspace in a static variable, so a library is
 * used again for the same arguments, which spares making those anew, and never for others, which they may not fit.
 */
final class HostLibraries {
    /** More than a final round has variants, so that none is unloaded while it is in use. */
    private static final int MOST_KEPT = 256;

    private final Map<Hash, NativeLibrary> kept = new LinkedHashMap<>(16, 0.75f, true);

    /** The memory that was in use, and not for our arrays, before the first library was loaded. */
    private long othersBytesAtFirst;

    /** @param othersBytes the GPU's memory that is in use, and not for our arrays */
    NativeLibrary open(Program program, byte[] image, List<Device.BoundLaunch> calls, long othersBytes, long capacity)
            throws Failure, DeviceFault {
        if (kept.isEmpty()) {
            othersBytesAtFirst = othersBytes;
        } else if (othersBytes - othersBytesAtFirst > capacity / 4) {
            // Only the end of the process frees what a function allocates. The variant runs again in the next process.
            throw Failure.spoiling(
                    Status.LAUNCH_ERROR,
                    "host functions have allocated a quarter of the GPU's memory and not freed it");
        }
        Hash key = Hash.ofValues(program.image(), calls);
        NativeLibrary library = kept.get(key);
        if (library == null) {
            library = SharedLibraries.openVariant(image);
            kept.put(key, library);
        }
        if (kept.size() > MOST_KEPT) {
            Iterator<NativeLibrary> oldest = kept.values().iterator();
            oldest.next().close();
            oldest.remove();
        }
        return library;
    }
}
