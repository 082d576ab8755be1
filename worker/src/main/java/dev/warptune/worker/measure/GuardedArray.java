package dev.warptune.worker.measure;

import dev.warptune.common.content.Hash;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.Fill;
import dev.warptune.worker.inputs.Contents;
import dev.warptune.worker.inputs.Elements;
import dev.warptune.worker.inputs.Uniform;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * One array on a device, between two guard zones. Kernels get the working copy; the pristine copy restores it; and an
 * output has a third copy that holds the right answer. All copies have the guards, so one comparison covers everything.
 */
final class GuardedArray {
    private static final int GUARD_BYTES = 4096;

    /** A default atol is at most this share of the answer's largest value, or a kernel that writes zeros could pass. */
    private static final double LARGEST_ATOL_SHARE = 0.01;

    private static final int ELEMENTS_SAMPLED = 512;

    private final Device device;
    private final Argument.Array array;
    private final long bytes;
    private final long working;
    private final long pristine;
    private final long expected;
    private double atol;

    GuardedArray(Device device, Argument.Array array, Iterator<Long> allocations) {
        this.device = device;
        this.array = array;
        bytes = paddedBytes(array);
        working = allocations.next();
        pristine = allocations.next();
        expected = array.output() == null ? pristine : allocations.next();
    }

    /** Every copy of each array, in order. Empty when the device is too full. */
    static Optional<List<Device.Span>> allocate(Device device, List<Argument.Array> arrays)
            throws Failure, DeviceFault {
        List<Device.Span> allocations = new ArrayList<>();
        for (Argument.Array array : arrays) {
            long bytes = paddedBytes(array);
            for (int copy = 0; copy < copies(array); copy++) {
                OptionalLong address = device.allocate(bytes);
                if (address.isEmpty()) {
                    free(device, allocations);
                    return Optional.empty();
                }
                allocations.add(new Device.Span(address.getAsLong(), bytes));
            }
        }
        return Optional.of(allocations);
    }

    static void free(Device device, List<Device.Span> allocations) throws Failure, DeviceFault {
        for (Device.Span allocation : allocations) {
            device.free(allocation.address(), allocation.bytes());
        }
    }

    static Optional<String> firstMismatch(Device device, List<GuardedArray> arrays, boolean thorough)
            throws Failure, DeviceFault {
        long[] offsets = device.compare(
                arrays.stream().map(array -> array.comparison(thorough)).toList());
        for (int i = 0; i < offsets.length; i++) {
            if (offsets[i] >= 0) {
                return Optional.of(arrays.get(i).describe(offsets[i]));
            }
        }
        return Optional.empty();
    }

    static long paddedBytes(Argument.Array array) {
        return 2 * GUARD_BYTES + (array.bytes() + 15) / 16 * 16;
    }

    static int copies(Argument.Array array) {
        return array.output() == null ? 2 : 3;
    }

    Argument.Array array() {
        return array;
    }

    boolean isOutput() {
        return array.output() != null;
    }

    /** Of the first element that a kernel sees. */
    long address() {
        return working + GUARD_BYTES;
    }

    Device.Span working() {
        return new Device.Span(working, bytes);
    }

    /** What no kernel is given, and all verification rests on. */
    Stream<Device.Span> masters() {
        return LongStream.of(pristine, expected).distinct().mapToObj(address -> new Device.Span(address, bytes));
    }

    void fill(long salt, Function<Hash, Path> files, ByteBuffer staging) throws IOException, Failure, DeviceFault {
        Contents guard = Contents.guard(array);
        upload(guard, pristine, GUARD_BYTES, staging);
        if (array.fill() instanceof Fill.Zeros) {
            device.zero(pristine + GUARD_BYTES, array.bytes());
        } else if (array.fill() instanceof Fill.Random random && !random.sorted() && !random.unique()) {
            device.generate(pristine + GUARD_BYTES, array.length(), Uniform.of(array.type(), random, salt));
        } else {
            try (Contents contents = Contents.of(array, salt, files)) {
                upload(contents, pristine + GUARD_BYTES, array.bytes(), staging);
            }
        }
        upload(guard, pristine + GUARD_BYTES + array.bytes(), bytes - GUARD_BYTES - array.bytes(), staging);
        if (isOutput()) {
            device.copy(expected, pristine, bytes);
        }
    }

    void expect(Contents answer, ByteBuffer staging) throws IOException, Failure, DeviceFault {
        upload(answer, expected + GUARD_BYTES, array.bytes(), staging);
        fitTolerance();
    }

    void expectWhatIsThere() throws Failure, DeviceFault {
        device.copy(expected + GUARD_BYTES, address(), array.bytes());
        fitTolerance();
    }

    void restore() throws Failure, DeviceFault {
        device.copy(working, pristine, bytes);
    }

    /** Enough when the guards are known to be whole. Zeros take half the traffic of a copy. */
    void restoreElements() throws Failure, DeviceFault {
        if (array.fill() instanceof Fill.Zeros) {
            device.zero(address(), array.bytes());
        } else {
            device.copy(address(), pristine + GUARD_BYTES, array.bytes());
        }
    }

    void copyTo(long variable) throws Failure, DeviceFault {
        device.copy(variable, pristine + GUARD_BYTES, array.bytes());
    }

    void copyFrom(long variable) throws Failure, DeviceFault {
        device.copy(address(), variable, array.bytes());
    }

    Device.Comparison comparison(boolean thorough) {
        Argument.Output output = array.output();
        return output == null
                ? new Device.Comparison(working(), expected, 0, 0, array.type(), 0, 0, false)
                : new Device.Comparison(
                        working(),
                        expected,
                        GUARD_BYTES,
                        GUARD_BYTES + array.bytes(),
                        array.type(),
                        output.rtol(),
                        atol,
                        thorough);
    }

    /** For an output whose guards are whole. It leaves zeros in the working copy. */
    boolean answerIsZero() throws Failure, DeviceFault {
        device.zero(address(), array.bytes());
        Device.Comparison exact = new Device.Comparison(
                working(), expected, GUARD_BYTES, GUARD_BYTES + array.bytes(), array.type(), 0, 0, false);
        return device.compare(List.of(exact))[0] < 0;
    }

    /** Says what is wrong at an offset that {@link #comparison} gave. */
    String describe(long offset) throws Failure, DeviceFault {
        int width = array.type().bytes();
        long index = Math.floorDiv(offset - GUARD_BYTES, width);
        long at = GUARD_BYTES + index * width;
        long actual = device.read(working + at, width);
        String found = array.name() + "[" + index + "] is " + Elements.show(array.type(), actual);
        String right = Elements.show(array.type(), device.read(expected + at, width));
        if (index < 0 || index >= array.length()) {
            return "wrote " + (index < 0 ? "before the start" : "past the end") + " of " + array.name() + ": " + found
                    + ", expected the guard value " + right;
        } else if (!isOutput()) {
            return "changed an input: " + found + ", expected " + right;
        }
        return found + ", expected " + right
                + (actual == device.read(pristine + at, width) ? " (unchanged by the run)" : "");
    }

    private void fitTolerance() throws Failure, DeviceFault {
        Argument.Output output = Objects.requireNonNull(array.output());
        atol = output.atol();
        int width = array.type().bytes();
        SplittableRandom places = new SplittableRandom(0);
        double cap = 0;
        for (int i = 0; output.atolGuessed() && cap < atol && i < Math.min(ELEMENTS_SAMPLED, array.length()); i++) {
            long index = array.length() <= ELEMENTS_SAMPLED ? i : places.nextLong(array.length());
            double value =
                    Elements.floatValue(array.type(), device.read(expected + GUARD_BYTES + index * width, width));
            cap = Double.isFinite(value) ? Math.max(cap, Math.abs(value) * LARGEST_ATOL_SHARE) : cap;
        }
        atol = cap > 0 ? Math.min(atol, cap) : atol;
    }

    private void upload(Contents contents, long to, long count, ByteBuffer staging)
            throws IOException, Failure, DeviceFault {
        for (long done = 0; done < count; done += staging.capacity()) {
            ByteBuffer chunk = staging.slice(0, (int) Math.min(staging.capacity(), count - done));
            contents.next(chunk);
            device.write(to + done, chunk);
        }
    }
}
