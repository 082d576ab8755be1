package dev.warptune.common.outcome;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.workload.Launch;
import org.jspecify.annotations.Nullable;

/**
 * What a CUDA variant takes of a multiprocessor.
 *
 * @param registers for each thread
 * @param localBytes stack frame for each thread, spills included
 * @param sharedBytes static and dynamic, for each block
 * @param occupancy resident warps as a fraction of the most that a multiprocessor holds
 * @param grid null unless the device worked it out
 */
public record Resources(
        int registers,
        int spillStoreBytes,
        int spillLoadBytes,
        int localBytes,
        long sharedBytes,
        double occupancy,
        @JsonInclude(JsonInclude.Include.NON_NULL) Launch.@Nullable Extent grid) {
    public Resources(
            int registers,
            int spillStoreBytes,
            int spillLoadBytes,
            int localBytes,
            long sharedBytes,
            double occupancy) {
        this(registers, spillStoreBytes, spillLoadBytes, localBytes, sharedBytes, occupancy, null);
    }

    public Resources withGrid(Launch.Extent actual) {
        return new Resources(registers, spillStoreBytes, spillLoadBytes, localBytes, sharedBytes, occupancy, actual);
    }
}
