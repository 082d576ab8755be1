package dev.warptune.worker.cpu;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.warptune.worker.compile.Program;
import dev.warptune.worker.inputs.Distribution;
import dev.warptune.worker.inputs.Elements;
import dev.warptune.worker.measure.Device;
import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.measure.SharedLibraries;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Calls C functions in this process. A fault ends the process, and the parent works out the cause from its exit. */
final class CpuDevice implements Device {

    private static final long LARGEST_PAGE = 64 << 10;
    /** Long enough for a frequency governor to notice. */
    private static final long WAKE_NANOS = Duration.ofMillis(30).toNanos();

    CpuDevice(byte[] harness) throws IOException {
        Native.register(HarnessLibrary.class, SharedLibraries.open(harness));
    }

    @Override
    public OptionalLong allocate(long bytes) {
        long address = HarnessLibrary.warptune_allocate(bytes);
        return address == 0 ? OptionalLong.empty() : OptionalLong.of(address);
    }

    @Override
    public void free(long address, long bytes) {
        HarnessLibrary.warptune_free(address, bytes);
    }

    /** Every allocation already lies between unmapped pages, so this only rounds the size up to whole pages. */
    @Override
    public Optional<Fenced> allocateFenced(long bytes) {
        long whole = (bytes + LARGEST_PAGE - 1) / LARGEST_PAGE * LARGEST_PAGE;
        return allocate(whole).stream()
                .mapToObj(address -> new Fenced(new Span(address, whole), () -> free(address, whole)))
                .findFirst();
    }

    @Override
    public long capacity() {
        return HarnessLibrary.warptune_capacity();
    }

    @Override
    public long bytesForPeakBandwidth() {
        return 128L << 20;
    }

    @Override
    public void write(long address, ByteBuffer from) {
        copy(address, Pointer.nativeValue(Native.getDirectBufferPointer(from)), from.remaining());
    }

    @Override
    public long read(long address, int bytes) {
        byte[] bits = Arrays.copyOf(new Pointer(address).getByteArray(0, bytes), Long.BYTES);
        return ByteBuffer.wrap(bits).order(ByteOrder.LITTLE_ENDIAN).getLong();
    }

    @Override
    public void read(long address, ByteBuffer into) {
        copy(Pointer.nativeValue(Native.getDirectBufferPointer(into)), address, into.remaining());
    }

    @Override
    public void zero(long address, long bytes) {
        new Pointer(address).clear(bytes);
    }

    @Override
    public void generate(long address, long count, Distribution distribution) {
        HarnessLibrary.warptune_generate(
                address,
                count,
                Elements.kind(distribution.type()),
                distribution.type().bytes(),
                distribution.shape(),
                distribution.seed(),
                distribution.first(),
                distribution.second());
    }

    @Override
    public void copy(long to, long from, long bytes) {
        HarnessLibrary.warptune_copy(to, from, bytes);
    }

    @Override
    public double timeCopy(long to, long from, long bytes) {
        long start = System.nanoTime();
        copy(to, from, bytes);
        return Math.max(1, System.nanoTime() - start) / 1e3;
    }

    @Override
    public long[] compare(List<Comparison> comparisons) {
        return comparisons.stream()
                .mapToLong(each -> HarnessLibrary.warptune_compare(
                        each.actual().address(),
                        each.expected(),
                        each.actual().bytes(),
                        each.from(),
                        each.to(),
                        Elements.kind(each.type()),
                        each.type().bytes(),
                        each.rtol(),
                        each.atol(),
                        each.thorough() ? 1 : 0))
                .toArray();
    }

    @Override
    public long checksum(List<Span> spans) {
        return spans.stream()
                .mapToLong(span -> HarnessLibrary.warptune_checksum(span.address(), span.bytes()))
                .sum();
    }

    @Override
    public Call load(List<Program> programs, byte[] image, List<BoundLaunch> launches) throws Failure, DeviceFault {
        return new LibraryCall(SharedLibraries.openVariant(image), programs, launches);
    }

    @Override
    public void evict(List<Span> arrays) {
        arrays.forEach(array -> HarnessLibrary.warptune_evict(array.address(), array.bytes()));
    }

    @Override
    public void wake() {
        for (long start = System.nanoTime(); System.nanoTime() - start < WAKE_NANOS; ) {
            Thread.onSpinWait();
        }
    }

    @Override
    public void finish() {}
}
