package dev.warptune.worker.measure;

import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Fill;
import dev.warptune.common.workload.Timing;
import dev.warptune.common.workload.Workload;
import java.util.stream.Stream;

/**
 * Moves a request's arrays to other addresses. With a cold cache, the arrays' location can change a GPU kernel's time
 * by some tenths of a microsecond, differently for each variant. One location could thus decide a short kernel's rank.
 */
final class Placements {
    /** At most as many as {@link Workspaces} holds at once, since one more would reuse the memory of the first. */
    static final int COUNT = 4;

    /** For a kernel longer than this, the placement changes the time by about 2% at most. */
    private static final double SHORT_US = 20;

    /** Larger arrays would take longer to fill than the final round takes. */
    private static final double MOST_BYTES = 256 << 20;

    private Placements() {}

    static boolean matter(Workload workload, double fastestUs) {
        return workload.language().dialect().launched()
                && workload.timing().cache() == Timing.Cache.COLD
                && fastestUs < SHORT_US
                && Workspace.bytesNeeded(workload) <= MOST_BYTES;
    }

    /** Adds a dummy constant, which makes a distinct workload that gets arrays of its own. */
    static Request moved(Request request, int placement) {
        Workload workload = request.workload();
        Argument.Array padding = new Argument.Array("(padding)", ElementType.UINT8, placement, new Fill.Zeros(), null);
        return new Request(
                new Workload(
                        workload.language(),
                        workload.kernel(),
                        workload.arguments(),
                        Stream.concat(workload.constants().stream(), Stream.of(padding))
                                .toList(),
                        workload.reference(),
                        workload.timing(),
                        workload.structs(),
                        workload.generated()),
                request.files(),
                request.images(),
                request.reference(),
                request.candidates(),
                request.finalSeed(),
                request.bestUs(),
                request.race(),
                request.peak());
    }
}
