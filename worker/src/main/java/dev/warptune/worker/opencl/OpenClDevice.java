package dev.warptune.worker.opencl;

import com.sun.jna.Native;
import dev.warptune.common.campaign.Residency;
import dev.warptune.common.workload.Launch;
import dev.warptune.worker.compile.Program;
import dev.warptune.worker.inputs.Distribution;
import dev.warptune.worker.measure.Device;
import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An OpenCL device. It cannot place an array beside an unmapped page, so only guards find stray accesses. */
final class OpenClDevice implements Device {
    /** Drivers may report a GPU's first-level cache, where its last has 100 MB or more. */
    private static final long LEAST_FLUSHED_ON_A_GPU = 256L << 20;

    private static final long LEAST_FLUSHED_ON_A_CPU = 16L << 20;
    private static final long WAKE_NANOS = Duration.ofMillis(30).toNanos();

    private final DeviceHandle handle;
    private final OpenClHardware hardware;
    private final CommandQueue queue;
    private final Buffers buffers;
    private final HarnessKernels harness;
    private final Span flushed;

    OpenClDevice(DeviceHandle handle, OpenClHardware hardware, byte[] harnessImage)
            throws IOException, Failure, DeviceFault {
        this.handle = handle;
        this.hardware = hardware;
        queue = CommandQueue.open(handle);
        buffers = new Buffers(queue, handle.largestBufferBytes());
        harness = new HarnessKernels(queue, buffers, handle, hardware, KernelImage.decode(harnessImage));
        long wanted = Math.max(
                2 * handle.cacheBytes(),
                hardware.type() == OpenClHardware.Type.CPU ? LEAST_FLUSHED_ON_A_CPU : LEAST_FLUSHED_ON_A_GPU);
        long bytes = Math.min(wanted, handle.largestBufferBytes() / 2) / 16 * 16;
        flushed = new Span(
                buffers.allocate(bytes)
                        .orElseThrow(
                                () -> new DeviceFault("the device is full: not even " + bytes + " bytes are free")),
                bytes);
        zero(flushed.address(), bytes);
    }

    @Override
    public OptionalLong allocate(long bytes) throws Failure, DeviceFault {
        return buffers.allocate(bytes);
    }

    @Override
    public void free(long address, long bytes) throws Failure, DeviceFault {
        buffers.free(address);
    }

    @Override
    public long capacity() {
        return handle.memoryBytes();
    }

    @Override
    public long bytesForPeakBandwidth() {
        return Math.min(Device.super.bytesForPeakBandwidth(), handle.largestBufferBytes() / 4);
    }

    @Override
    public void write(long address, ByteBuffer from) throws Failure, DeviceFault {
        if (from.hasRemaining()) {
            OpenCl.check(OpenCl.clEnqueueWriteBuffer(
                    queue.id(),
                    buffers.handle(address),
                    OpenCl.BLOCKING,
                    Buffers.offset(address),
                    from.remaining(),
                    Native.getDirectBufferPointer(from),
                    0,
                    0,
                    0));
        }
    }

    @Override
    public long read(long address, int bytes) throws Failure, DeviceFault {
        long[] bits = {0};
        OpenCl.check(OpenCl.clEnqueueReadBuffer(
                queue.id(), buffers.handle(address), OpenCl.BLOCKING, Buffers.offset(address), bytes, bits, 0, 0, 0));
        return bits[0];
    }

    @Override
    public void read(long address, ByteBuffer into) throws Failure, DeviceFault {
        int bytes = into.remaining();
        long[] words = new long[(bytes + Long.BYTES - 1) / Long.BYTES];
        OpenCl.check(OpenCl.clEnqueueReadBuffer(
                queue.id(), buffers.handle(address), OpenCl.BLOCKING, Buffers.offset(address), bytes, words, 0, 0, 0));
        ByteBuffer padded = ByteBuffer.allocate(words.length * Long.BYTES).order(ByteOrder.nativeOrder());
        padded.asLongBuffer().put(words);
        into.put(0, padded, 0, bytes);
    }

    @Override
    public void zero(long address, long bytes) throws Failure, DeviceFault {
        // A longer pattern is faster, but must divide the offset and the length.
        int pattern = (int) Long.lowestOneBit(Buffers.offset(address) | bytes | 16);
        if (bytes > 0) {
            OpenCl.check(OpenCl.clEnqueueFillBuffer(
                    queue.id(),
                    buffers.handle(address),
                    new byte[pattern],
                    pattern,
                    Buffers.offset(address),
                    bytes,
                    0,
                    0,
                    0));
        }
    }

    @Override
    public void generate(long address, long count, Distribution distribution) throws Failure, DeviceFault {
        harness.generate(address, count, distribution);
    }

    @Override
    public void copy(long to, long from, long bytes) throws Failure, DeviceFault {
        if (bytes > 0) {
            copy(to, from, bytes, null);
        }
    }

    @Override
    public double timeCopy(long to, long from, long bytes) throws Failure, DeviceFault {
        return queue.time(event -> copy(to, from, bytes, event));
    }

    @Override
    public long[] compare(List<Comparison> comparisons) throws Failure, DeviceFault {
        long[] offsets = new long[comparisons.size()];
        for (int i = 0; i < offsets.length; i++) {
            offsets[i] = harness.compare(comparisons.get(i));
        }
        return offsets;
    }

    @Override
    public long checksum(List<Span> spans) throws Failure, DeviceFault {
        long sum = 0;
        for (Span span : spans) {
            sum += harness.checksum(span);
        }
        return sum;
    }

    /** OpenCL does not tell how many work-groups fit on a compute unit at once. */
    @Override
    public Residency residency(Program program, byte[] image, Launch launch) {
        return new Residency(handle.computeUnits(), 1);
    }

    @Override
    public Call load(List<Program> programs, byte[] image, List<BoundLaunch> launches) throws Failure, DeviceFault {
        OpenClCall call = new OpenClCall(queue);
        try {
            call.bind(KernelImage.decode(image), programs, launches, buffers, hardware);
            return call;
        } catch (Failure | DeviceFault failure) {
            call.close();
            throw failure;
        }
    }

    @Override
    public void evict(List<Span> arrays) throws Failure, DeviceFault {
        harness.readThrough(flushed);
    }

    @Override
    public void wake() throws Failure, DeviceFault {
        // The first launch of a kernel may compile it, which keeps only the host busy.
        harness.checksum(flushed);
        for (long start = System.nanoTime(); System.nanoTime() - start < WAKE_NANOS; ) {
            harness.checksum(flushed);
        }
    }

    @Override
    public void finish() throws Failure, DeviceFault {
        queue.finish();
    }

    private void copy(long to, long from, long bytes, long @Nullable [] event) throws Failure, DeviceFault {
        OpenCl.check(OpenCl.clEnqueueCopyBuffer(
                queue.id(),
                buffers.handle(from),
                buffers.handle(to),
                Buffers.offset(from),
                Buffers.offset(to),
                bytes,
                0,
                0,
                event));
    }
}
