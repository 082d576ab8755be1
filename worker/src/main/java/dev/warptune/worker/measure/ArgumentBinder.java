package dev.warptune.worker.measure;

import dev.warptune.common.campaign.Residency;
import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.Formal;
import dev.warptune.common.workload.Invocation;
import dev.warptune.common.workload.StepLaunch;
import dev.warptune.common.workload.TensorLayout;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.inputs.Elements;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Turns one variant's arguments into the bytes of its launches, and owns the descriptors that this takes. */
final class ArgumentBinder implements AutoCloseable {
    private final Device device;
    private final Workload workload;
    private final Map<String, Argument> arguments = new HashMap<>();
    private final Map<String, Integer> firstNumbers = new HashMap<>();
    private final Map<String, Device.Span> arrays = new HashMap<>();
    private final Map<String, Device.TextureObject> textures = new HashMap<>();
    private final List<Device.Span> descriptors = new ArrayList<>();

    /** Where a variant's arrays are. */
    interface Memory {
        /** The address of the first element of one of the workload's own arrays. */
        long shared(Argument.Array array) throws IOException, Failure, DeviceFault;

        long scratch(Argument.Scratch scratch, long length) throws IOException, Failure, DeviceFault;
    }

    ArgumentBinder(Device device, Workload workload) {
        this.device = device;
        this.workload = workload;
        int next = 0;
        for (Argument argument : workload.arguments()) {
            arguments.put(argument.name(), argument);
            firstNumbers.put(argument.name(), next);
            next += argument.numbers();
        }
    }

    /** Computes the launches and numbers that depend on the device's sm_count and blocks_per_sm. */
    static Invocation settle(Device device, Workload workload, Request.Candidate candidate, byte[] image)
            throws Failure, DeviceFault {
        List<StepLaunch> launches = new ArrayList<>();
        for (StepLaunch sent : candidate.invocation().launches()) {
            if (sent.launch().deferred() == null) {
                launches.add(sent);
                continue;
            }
            Residency residency = device.residency(candidate.programs().get(sent.step()), image, sent.launch());
            try {
                launches.add(residency.settle(sent, workload.arguments()));
            } catch (UnlaunchableException e) {
                throw Failure.contained(
                        Status.LAUNCH_ERROR,
                        e.getMessage() + " (sm_count is " + residency.multiprocessors() + " and blocks_per_sm "
                                + residency.blocksEach() + ")");
            }
        }
        return candidate.invocation().with(launches);
    }

    /** @param invocation one that has been settled */
    List<Device.BoundLaunch> bind(Invocation invocation, Memory memory) throws IOException, Failure, DeviceFault {
        for (Argument argument : workload.arguments()) {
            place(argument, invocation, memory);
        }
        List<Device.BoundLaunch> bound = new ArrayList<>();
        for (StepLaunch launch : invocation.launches()) {
            List<Formal> formals = invocation.callees().get(launch.step()).formals(workload);
            Map<String, long[]> values = new HashMap<>();
            for (Formal formal : formals) {
                for (Argument argument : formal.arguments()) {
                    values.put(argument.name(), value(argument, launch));
                }
            }
            bound.add(new Device.BoundLaunch(launch.step(), launch.launch(), ParameterPacker.of(formals, values)));
        }
        return bound;
    }

    /** Call after the inputs may have changed. */
    void refreshTextures() throws Failure, DeviceFault {
        for (Device.TextureObject texture : textures.values()) {
            texture.refresh();
        }
    }

    @Override
    public void close() {
        textures.values().forEach(Device.TextureObject::close);
        textures.clear();
        try {
            GuardedArray.free(device, descriptors);
        } catch (Failure | DeviceFault brokenContext) {
            // The next use of the device reports the error.
        }
        descriptors.clear();
    }

    private void place(Argument argument, Invocation invocation, Memory memory)
            throws IOException, Failure, DeviceFault {
        if (argument instanceof Argument.Scratch scratch) {
            // A length that uses blocks_per_sm differs between steps.
            long length = invocation.launches().stream()
                    .mapToLong(launch -> number(scratch, launch).longValue())
                    .max()
                    .orElseThrow();
            arrays.put(
                    scratch.name(),
                    new Device.Span(
                            memory.scratch(scratch, length),
                            scratch.sized(length).bytes()));
        } else if (!argument.arrays().isEmpty()) {
            Argument.Array array = argument.arrays()
                    .get(
                            argument instanceof Argument.Alternatives
                                    ? number(argument, invocation.launches().get(0))
                                            .intValue()
                                    : 0);
            arrays.put(array.name(), new Device.Span(memory.shared(array), array.bytes()));
        }
    }

    private long[] value(Argument argument, StepLaunch launch) throws Failure, DeviceFault {
        if (argument instanceof Argument.TensorMap map) {
            long[] descriptor = device.tensorMap(map, TensorLayout.of(numbers(map, launch)), address(map.of(), launch));
            return map.byPointer() ? new long[] {upload(descriptor)} : descriptor;
        }
        return new long[] {
            argument instanceof Argument.Texture texture
                    ? handle(texture)
                    : argument.pointsToElements()
                            ? address(argument.name(), launch)
                            : Elements.bits(argument.type(), number(argument, launch))
        };
    }

    private long address(String name, StepLaunch launch) {
        return arguments.get(name) instanceof Argument.View view
                ? address(view.of(), launch) + number(view, launch).longValue()
                : Objects.requireNonNull(arrays.get(name)).address();
    }

    private long handle(Argument.Texture texture) throws Failure, DeviceFault {
        Device.TextureObject made = textures.get(texture.name());
        if (made == null) {
            made = device.texture(texture, Objects.requireNonNull(arrays.get(texture.of())));
            textures.put(texture.name(), made);
        }
        return made.handle();
    }

    private long upload(long[] descriptor) throws Failure, DeviceFault {
        long address =
                device.allocate(Argument.TensorMap.BYTES).orElseThrow(() -> new DeviceFault("the device is full"));
        descriptors.add(new Device.Span(address, Argument.TensorMap.BYTES));
        device.write(
                address,
                ByteBuffer.allocateDirect(Argument.TensorMap.BYTES)
                        .put(ParameterPacker.bytes(descriptor))
                        .flip());
        return address;
    }

    private BigDecimal number(Argument argument, StepLaunch launch) {
        return numbers(argument, launch).get(0);
    }

    private List<BigDecimal> numbers(Argument argument, StepLaunch launch) {
        int first = Objects.requireNonNull(firstNumbers.get(argument.name()));
        return launch.scalars().subList(first, first + argument.numbers());
    }
}
