package dev.warptune.worker.devices;

import dev.warptune.common.content.Blobs;
import dev.warptune.common.workload.Language;
import dev.warptune.worker.pipeline.HostDevices;
import dev.warptune.worker.pipeline.OpenDevices;
import dev.warptune.worker.runner.Runner;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The devices of one back end on this host.
 *
 * @deprecated {@code Rig} opens devices of any back end
 */
@Deprecated
public final class Devices implements AutoCloseable {
    private final OpenDevices opened;

    private Devices(Language language, List<Integer> ordinals, Blobs blobs, Path scratch) {
        opened = HostDevices.open(Backends.of(language), ordinals, Optional.empty(), blobs, scratch);
    }

    /** @param ordinals empty for all GPUs */
    public static Devices cuda(List<Integer> ordinals, Blobs blobs, Path scratch) {
        return new Devices(Language.CUDA, ordinals, blobs, scratch);
    }

    public static Devices cpu(Blobs blobs, Path scratch) {
        return new Devices(Language.C, List.of(), blobs, scratch);
    }

    public List<Runner> runners() {
        return opened.runners();
    }

    public List<Runner> nvccRunners() throws InterruptedException {
        return opened.extraToolchains().contains("nvcc") ? opened.runnersWith("nvcc") : List.of();
    }

    public Map<String, Duration> timeSpent() {
        return opened.timeSpent();
    }

    @Override
    public void close() {
        opened.close();
    }
}
