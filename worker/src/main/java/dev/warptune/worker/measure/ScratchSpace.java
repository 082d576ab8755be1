package dev.warptune.worker.measure;

import dev.warptune.common.workload.Argument;
import dev.warptune.worker.runner.DeviceFault;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * The memory for the scratch arrays of a workload's variants. All variants get the same addresses, since the position
 * of a few heavily used words in the GPU's cache can change a kernel's time by several percent.
 */
final class ScratchSpace {
    private final Device device;
    private final Map<String, Device.Span> byName = new HashMap<>();
    private final List<Device.Span> outgrown = new ArrayList<>();
    private final List<Device.Span> pristine = new ArrayList<>();

    ScratchSpace(Device device) {
        this.device = device;
    }

    /** A shared working copy, and a pristine one to {@link #giveBack}. Empty when the device is too full. */
    Optional<List<Device.Span>> take(Argument.Array array) throws Failure, DeviceFault {
        long bytes = GuardedArray.paddedBytes(array);
        OptionalLong own = device.allocate(bytes);
        if (own.isEmpty()) {
            return Optional.empty();
        }
        Device.Span working = byName.get(array.name());
        if (working == null || working.bytes() < bytes) {
            OptionalLong larger = device.allocate(bytes);
            if (larger.isEmpty()) {
                device.free(own.getAsLong(), bytes);
                return Optional.empty();
            }
            Optional.ofNullable(working).ifPresent(outgrown::add);
            working = new Device.Span(larger.getAsLong(), bytes);
            byName.put(array.name(), working);
        }
        Device.Span copy = new Device.Span(own.getAsLong(), bytes);
        pristine.add(copy);
        return Optional.of(List.of(working, copy));
    }

    void giveBack(List<Device.Span> copies) throws Failure, DeviceFault {
        pristine.removeAll(copies);
        GuardedArray.free(device, copies);
        if (pristine.isEmpty()) {
            GuardedArray.free(device, outgrown);
            outgrown.clear();
        }
    }

    long bytes() {
        return all().stream().mapToLong(Device.Span::bytes).sum();
    }

    void free() throws Failure, DeviceFault {
        GuardedArray.free(device, all());
    }

    private List<Device.Span> all() {
        return Stream.of(byName.values(), outgrown, pristine)
                .flatMap(Collection::stream)
                .toList();
    }
}
