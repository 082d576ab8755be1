package dev.warptune.worker.measure;

import dev.warptune.common.content.Hash;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.Fill;
import dev.warptune.common.workload.Timing;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.inputs.Contents;
import dev.warptune.worker.inputs.Elements;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A workload's arrays on a device, and the right answer for them. */
final class Workspace {
    private final Device device;
    private final Workload workload;
    private final List<Device.Span> allocations;
    private final List<GuardedArray> arguments;
    private final List<GuardedArray> constants;
    private final List<GuardedArray> all;
    private OptionalLong salt = OptionalLong.empty();
    private long checksum;
    private boolean answerIsTrivial;
    private @Nullable List<String> zeroOutputs;

    private Workspace(Device device, Workload workload, List<Device.Span> allocations) {
        this.device = device;
        this.workload = workload;
        this.allocations = allocations;
        Iterator<Long> addresses =
                allocations.stream().map(Device.Span::address).iterator();
        all = arrays(workload)
                .map(array -> new GuardedArray(device, array, addresses))
                .toList();
        arguments = all.subList(0, all.size() - workload.constants().size());
        constants = all.subList(arguments.size(), all.size());
    }

    /** Empty when the device is too full. */
    static Optional<Workspace> allocate(Device device, Workload workload) throws Failure, DeviceFault {
        List<Device.Span> allocations = new ArrayList<>();
        for (Argument.Array array : arrays(workload).toList()) {
            long bytes = GuardedArray.paddedBytes(array);
            for (int copy = 0; copy < GuardedArray.copies(array); copy++) {
                OptionalLong address = device.allocate(bytes);
                if (address.isEmpty()) {
                    free(device, allocations);
                    return Optional.empty();
                }
                allocations.add(new Device.Span(address.getAsLong(), bytes));
            }
        }
        return Optional.of(new Workspace(device, workload, allocations));
    }

    static double bytesNeeded(Workload workload) {
        return arrays(workload)
                .mapToDouble(array -> (double) array.length() * array.type().bytes() * GuardedArray.copies(array))
                .sum();
    }

    void free() throws Failure, DeviceFault {
        free(device, allocations);
    }

    /** Whether the inputs made with this salt are in place, and their right answer is known. */
    boolean holds(long wanted) {
        return salt.equals(OptionalLong.of(wanted));
    }

    /** An answer in a file is right only for the campaign's own inputs. */
    boolean takesFreshInputs() {
        return all.stream().noneMatch(array -> answerFile(array) != null)
                && all.stream().anyMatch(array -> array.array().fill() instanceof Fill.Random);
    }

    void fill(long newSalt, Function<Hash, Path> files, ByteBuffer staging) throws IOException, Failure, DeviceFault {
        boolean first = salt.isEmpty();
        salt = OptionalLong.empty();
        for (GuardedArray array : all) {
            if (first || array.array().fill() instanceof Fill.Random) {
                array.fill(newSalt, files, staging);
            }
            Hash answer = answerFile(array);
            if (answer != null) {
                try (Contents contents = Contents.read(files.apply(answer))) {
                    array.expect(contents, staging);
                }
            }
        }
        restoreAll();
    }

    /** Takes the outputs as the right answer, once the reference has run. */
    void learnAnswer() throws Failure, DeviceFault {
        for (GuardedArray array : arguments) {
            if (array.isOutput() && answerFile(array) == null) {
                array.expectWhatIsThere();
            }
        }
        Optional<String> fault = firstMismatch(
                arguments.stream().filter(array -> answerFile(array) == null).toList(), true);
        if (fault.isPresent()) {
            throw Failure.contained(
                    Status.WRONG_RESULT, fault.get().replace(", expected NaN", ", which is never a right answer"));
        }
    }

    /** Ends what {@link #fill} began. */
    void seal(long newSalt) throws Failure, DeviceFault {
        restoreAll();
        answerIsTrivial = firstMismatch(arguments, false).isEmpty();
        if (zeroOutputs == null) {
            zeroOutputs = findZeroOutputs();
        }
        checksum = device.checksum(masters());
        salt = OptionalLong.of(newSalt);
    }

    /** Whether a kernel that does nothing would pass. */
    boolean answerIsTrivial() {
        return answerIsTrivial;
    }

    /** Those whose right answer is all zeros, for the campaign's own inputs. */
    List<String> zeroOutputs() {
        return Objects.requireNonNullElse(zeroOutputs, List.of());
    }

    /** Whether no stray write has reached the copies that verification rests on. */
    boolean intact() throws Failure, DeviceFault {
        return device.checksum(masters()) == checksum;
    }

    long[] argumentBits(List<BigDecimal> scalars) {
        Iterator<GuardedArray> array = arguments.iterator();
        Iterator<BigDecimal> scalar = scalars.iterator();
        return workload.arguments().stream()
                .mapToLong(argument -> argument instanceof Argument.Array
                        ? array.next().address()
                        : Elements.bits(argument.type(), scalar.next()))
                .toArray();
    }

    List<GuardedArray> constants() {
        return constants;
    }

    boolean cold() {
        return workload.timing().cache() == Timing.Cache.COLD;
    }

    void evict() throws Failure, DeviceFault {
        device.evict(arguments.stream().map(GuardedArray::working).toList());
    }

    void restoreOutputs() throws Failure, DeviceFault {
        for (GuardedArray array : arguments) {
            if (array.isOutput()) {
                array.restoreElements();
            }
        }
    }

    void restoreAll() throws Failure, DeviceFault {
        for (GuardedArray array : all) {
            array.restore();
        }
    }

    Optional<String> firstMismatch() throws Failure, DeviceFault {
        return firstMismatch(all, false);
    }

    private Optional<String> firstMismatch(List<GuardedArray> arrays, boolean thorough) throws Failure, DeviceFault {
        long[] offsets = device.compare(
                arrays.stream().map(array -> array.comparison(thorough)).toList());
        for (int i = 0; i < offsets.length; i++) {
            if (offsets[i] >= 0) {
                return Optional.of(arrays.get(i).describe(offsets[i]));
            }
        }
        return Optional.empty();
    }

    private List<String> findZeroOutputs() throws Failure, DeviceFault {
        List<String> names = new ArrayList<>();
        for (GuardedArray array : arguments) {
            if (array.isOutput() && array.answerIsZero()) {
                names.add(array.array().name());
            }
        }
        restoreOutputs();
        return names;
    }

    private List<Device.Span> masters() {
        return all.stream().flatMap(GuardedArray::masters).toList();
    }

    private static @Nullable Hash answerFile(GuardedArray array) {
        Argument.Output output = array.array().output();
        return output == null ? null : output.expected();
    }

    private static Stream<Argument.Array> arrays(Workload workload) {
        return Stream.concat(
                workload.arguments().stream()
                        .filter(Argument.Array.class::isInstance)
                        .map(Argument.Array.class::cast),
                workload.constants().stream());
    }

    private static void free(Device device, List<Device.Span> allocations) throws Failure, DeviceFault {
        for (Device.Span allocation : allocations) {
            device.free(allocation.address(), allocation.bytes());
        }
    }
}
