package dev.warptune.common.workload;

import java.util.Objects;

/** As the campaign's expressions gave it. Only a device can tell whether it is within its limits. */
public record Launch(Extent grid, Extent block, long sharedBytes) {
    /** A C function is simply called. */
    public static final Launch CALL = new Launch(new Extent(1, 1, 1), new Extent(1, 1, 1), 0);

    public Launch {
        Objects.requireNonNull(grid, "grid");
        Objects.requireNonNull(block, "block");
    }

    public record Extent(long x, long y, long z) {
        @Override
        public String toString() {
            return y == 1 && z == 1 ? Long.toString(x) : x + " x " + y + " x " + z;
        }
    }
}
