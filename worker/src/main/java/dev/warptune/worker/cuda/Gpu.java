package dev.warptune.worker.cuda;

import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.workload.Launch;
import java.util.Optional;

/**
 * A GPU and the limits that it sets on a launch.
 *
 * @param ordinal its place among those that CUDA_VISIBLE_DEVICES leaves
 * @param uuid as NVML writes it
 * @param sharedBytes the most for one block, when a kernel opts in
 */
public record Gpu(
        int ordinal,
        String name,
        String uuid,
        String arch,
        int threadsPerBlock,
        Launch.Extent block,
        Launch.Extent grid,
        int sharedBytes) {
    private static final int HOPPER = 90;
    private static final int LARGEST_CLUSTER = 16;

    /** A failure if the launch exceeds the GPU's limits, whatever the kernel. */
    public Optional<Outcome.Failed> refusal(Launch launch) {
        return beyond("block", launch.block(), block)
                .or(() -> beyond("grid", launch.grid(), grid))
                .or(() -> {
                    long threads = launch.block().x()
                            * launch.block().y()
                            * launch.block().z();
                    return threads > threadsPerBlock
                            ? Optional.of(
                                    "the block has " + threads + " threads, and " + name + " allows " + threadsPerBlock)
                            : sharedRefusal(launch.sharedBytes());
                })
                .or(() -> clusterRefusal(launch))
                .map(cause -> new Outcome.Failed(Status.LAUNCH_ERROR, Outcome.Phase.RUN, cause));
    }

    Optional<String> sharedRefusal(long bytes) {
        return bytes < 0 || bytes > sharedBytes
                ? Optional.of("asks for " + bytes + " bytes of shared memory, and " + name + " allows " + sharedBytes
                        + " for a block")
                : Optional.empty();
    }

    /** @param features in the plural: something that came with sm_90 */
    Optional<String> lackOf(String features) {
        return Integer.parseInt(arch.replaceAll("\\D", "")) < HOPPER
                ? Optional.of(features + " need sm_" + HOPPER + " or later, and " + name + " is " + arch)
                : Optional.empty();
    }

    private Optional<String> clusterRefusal(Launch launch) {
        Launch.Extent cluster = launch.cluster();
        Launch.Extent blocks = launch.grid();
        if (cluster == null) {
            return Optional.empty();
        } else if (lackOf("clusters").isPresent()) {
            return lackOf("clusters");
        } else if ((double) cluster.x() * cluster.y() * cluster.z() > LARGEST_CLUSTER) {
            return Optional.of("the cluster is " + cluster + ", and no GPU allows more than " + LARGEST_CLUSTER
                    + " blocks in one");
        } else if (!launch.gridDeferred()
                && (blocks.x() % cluster.x() != 0 || blocks.y() % cluster.y() != 0 || blocks.z() % cluster.z() != 0)) {
            return Optional.of("the grid is " + blocks + ", which is not a whole number of clusters of " + cluster);
        }
        return Optional.empty();
    }

    private Optional<String> beyond(String what, Launch.Extent asked, Launch.Extent limit) {
        if (asked.x() < 1 || asked.y() < 1 || asked.z() < 1) {
            return Optional.of("the " + what + " is " + asked + ", and every dimension must be at least 1");
        } else if (asked.x() > limit.x() || asked.y() > limit.y() || asked.z() > limit.z()) {
            return Optional.of("the " + what + " is " + asked + ", and " + name + " allows " + limit);
        }
        return Optional.empty();
    }
}
