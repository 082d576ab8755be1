package dev.warptune.worker.pipeline;

import dev.warptune.worker.runner.RemoteCompilers;
import dev.warptune.worker.runner.Runner;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The devices that one back end has opened on this host. */
public interface OpenDevices extends AutoCloseable {
    List<Runner> runners();

    /** For each device that was found but has no runner, a sentence that names it and says why. */
    default List<String> leftOut() {
        return List.of();
    }

    /**
     * Opens the devices now and leaves out those that fail, for a caller that cannot wait for them to recover. Call it
     * before any runner is used. A device that was named, or is the only one, stays and fails its first job.
     *
     * @throws Problem when that leaves none
     */
    default void leaveOutFaulty() throws InterruptedException {}

    /** The names of the toolchains that its devices can offer besides their usual one. */
    default List<String> extraToolchains() {
        return List.of();
    }

    /**
     * The same devices, for campaigns that need one of the {@link #extraToolchains}. A device that it cannot compile for
     * is left out.
     *
     * @throws Problem when that leaves none
     */
    default List<Runner> runnersWith(String toolchain) throws InterruptedException {
        return List.of();
    }

    /** Lets compile-only workers take what this host's compilers have no time for. */
    default void useCompilers(RemoteCompilers remote) {}

    /** By phase, since they were opened. */
    default Map<String, Duration> timeSpent() {
        return Map.of();
    }

    /** How many variants a compiler was run for, since they were opened. */
    default long compiledVariants() {
        return 0;
    }

    @Override
    default void close() {}
}
