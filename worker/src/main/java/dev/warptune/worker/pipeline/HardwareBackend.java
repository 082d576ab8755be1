package dev.warptune.worker.pipeline;

import dev.warptune.common.content.Blobs;
import dev.warptune.common.workload.Language;
import dev.warptune.worker.compile.Compiler;
import dev.warptune.worker.devices.Finding;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.BlobFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A back end that compiles and runs variants. It supplies the device-specific parts; the pipeline does the rest. */
public interface HardwareBackend extends Backend {
    /** An ordinal that no device has. A process started with it only lists the devices. */
    int NO_ORDINAL = Integer.MAX_VALUE;

    /** New instances, in the order of its language's dialect. */
    List<Compiler> toolchains();

    /** How many compilers may run at once on this host. */
    int compilerCount();

    /** The main class of a device's process. It gets the slate's file and an ordinal, and serves a {@code Device}. */
    Class<?> process();

    /**
     * @param process one that has just been started, for any ordinal
     * @param ordinals empty for the devices that the back end's bare name stands for
     * @throws DeviceFault that says what to do, when there is no such device
     */
    List<Hardware> find(DeviceProcess process, List<Integer> ordinals) throws DeviceFault, InterruptedException;

    Harness.Source harness();

    /** What {@code doctor} reports about this back end. */
    List<Finding> diagnose(BlobFolder blobs, Path scratch) throws InterruptedException;

    /** Why finalists cannot run under a sanitizer on this host; empty if they can. */
    default Optional<String> lackOfSanitizer() {
        return Optional.of("compute-sanitizer is only for CUDA");
    }

    default Language language() {
        return id().language().orElseThrow();
    }

    /** Starts the device's process and does not wait for it. */
    default DeviceProcess start(int ordinal, Path scratch) throws DeviceFault {
        return new DeviceProcess(process(), List.of(Integer.toString(ordinal)), scratch);
    }

    @Override
    default boolean owns(String device) {
        return device.matches(name() + "(:\\d{1,4})?");
    }

    /** Empty if any of the devices is the back end's bare name, with no ordinal. */
    default List<Integer> ordinals(List<String> devices) {
        return devices.contains(name())
                ? List.of()
                : devices.stream()
                        .map(device -> Integer.valueOf(device.substring(name().length() + 1)))
                        .distinct()
                        .toList();
    }

    @Override
    default OpenDevices open(
            List<String> devices, Duration replayDelay, Optional<String> expected, Blobs blobs, Path scratch) {
        return HostDevices.open(this, ordinals(devices), expected, blobs, scratch);
    }
}
