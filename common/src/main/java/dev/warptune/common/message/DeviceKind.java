package dev.warptune.common.message;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.warptune.common.content.Hash;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * Devices whose times can be compared. Each kind has its own job queue.
 *
 * @param device the model, such as "NVIDIA H200"
 * @param arch such as "sm_90" or "x86_64"
 * @param recordedParameters for a replayed device, the parameters that its recording has; otherwise empty
 */
public record DeviceKind(
        Backend backend, String device, String arch, String driver, String compiler, List<String> recordedParameters) {
    public DeviceKind {
        Objects.requireNonNull(backend, "backend");
        Objects.requireNonNull(device, "device");
        Objects.requireNonNull(arch, "arch");
        Objects.requireNonNull(driver, "driver");
        Objects.requireNonNull(compiler, "compiler");
        recordedParameters = List.copyOf(Objects.requireNonNull(recordedParameters, "recorded_parameters"));
    }

    public enum Backend {
        @JsonProperty("cuda")
        CUDA,
        @JsonProperty("cpu")
        CPU,
        @JsonProperty("replay")
        REPLAY
    }

    /** Whether this is its architecture or a part of its model, in any case, or its {@link #id}. */
    public boolean goesBy(String name) {
        return arch.equalsIgnoreCase(name.strip()) || modelHas(name) || id().equals(name);
    }

    /** Whether its figures come from a recording. */
    public boolean replayed() {
        return backend == Backend.REPLAY;
    }

    /** A GPU's kind for campaigns that need nvcc. It has a queue of its own, and keys that depend on nvcc's version. */
    public DeviceKind withNvcc(String version) {
        return new DeviceKind(backend, device, arch, driver, compiler + ", " + version, recordedParameters);
    }

    public boolean forNvcc() {
        return backend == Backend.CUDA && compiler.contains(", nvcc ");
    }

    public boolean modelHas(String part) {
        return device.toLowerCase(Locale.ROOT).contains(part.strip().toLowerCase(Locale.ROOT));
    }

    /** Names the kind's queue. */
    public String id() {
        return Hash.ofValues(this).brief();
    }
}
