package dev.warptune.common.workload;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A launch as the campaign's expressions give it. Only a device can tell whether it is within the device's limits.
 * Unused attributes are left out of the JSON, and so out of the keys of stored results.
 *
 * @param cluster in blocks; null for none, or for the one that the source declares
 * @param carveout the percentage of L1 that the kernel prefers as shared memory; null leaves it to the driver
 */
public record Launch(
        Extent grid,
        Extent block,
        long sharedBytes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Extent cluster,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean cooperative,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer carveout,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Deferred deferred) {
    /** The placeholder for a C function, which is called and not launched. */
    public static final Launch CALL = new Launch(Extent.ONE, Extent.ONE, 0);

    public Launch {
        Objects.requireNonNull(grid, "grid");
        Objects.requireNonNull(block, "block");
    }

    public Launch(Extent grid, Extent block, long sharedBytes) {
        this(grid, block, sharedBytes, null, false, null, null);
    }

    /** Whether it is a grid, a block and shared memory, and no more. */
    public boolean plain() {
        return equals(new Launch(grid, block, sharedBytes));
    }

    public boolean gridDeferred() {
        return deferred != null && !deferred.grid().isEmpty();
    }

    public Launch deferring(Deferred expressions) {
        return new Launch(grid, block, sharedBytes, cluster, cooperative, carveout, expressions);
    }

    /** With the grid that a device worked out, and nothing deferred. */
    public Launch settled(Extent actualGrid) {
        return new Launch(actualGrid, block, sharedBytes, cluster, cooperative, carveout, null);
    }

    public record Extent(long x, long y, long z) {
        public static final Extent ONE = new Extent(1, 1, 1);

        @Override
        public String toString() {
            return y == 1 && z == 1 ? Long.toString(x) : x + " x " + y + " x " + z;
        }
    }
}
