package dev.warptune.worker.measure;

import dev.warptune.worker.runner.DeviceFault;
import java.util.Arrays;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The bandwidth of a device's memory, from a copy within it. Measured when first asked for. */
final class PeakBandwidth {

    private static final int COPIES = 5;

    private final Device device;
    private @Nullable Double gbS;

    PeakBandwidth(Device device) {
        this.device = device;
    }

    /** Counts what is read and what is written. Null while the device has no room for the copy. */
    @Nullable
    Double gbS() throws Failure, DeviceFault {
        long bytes = device.bytesForPeakBandwidth();
        OptionalLong memory = gbS == null ? device.allocate(2 * bytes) : OptionalLong.empty();
        if (memory.isPresent()) {
            long from = memory.getAsLong();
            // A first copy also maps pages and loads code.
            device.zero(from, bytes);
            device.copy(from + bytes, from, bytes);
            device.finish();
            double[] timesUs = new double[COPIES];
            for (int i = 0; i < COPIES; i++) {
                timesUs[i] = device.timeCopy(from + bytes, from, bytes);
            }
            device.free(from, 2 * bytes);
            Arrays.sort(timesUs);
            gbS = 2 * bytes / timesUs[COPIES / 2] / 1e3;
        }
        return gbS;
    }
}
