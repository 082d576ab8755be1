package dev.warptune.worker.opencl;

import dev.warptune.worker.inputs.Distribution;
import dev.warptune.worker.inputs.Elements;
import dev.warptune.worker.measure.Device;
import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.runner.DeviceFault;
import java.util.List;
import java.util.stream.LongStream;

/** Launches the kernels of harness.cl. */
final class HarnessKernels {
    /** As harness.cl has it. */
    private static final int MOST_ITEMS = 128;

    /** Enough to fill a GPU, and to even out the work of a CPU's cores. */
    private static final int GROUPS_PER_UNIT = 16;

    /** For less than this, another work-group is not worth its start. */
    private static final long BYTES_PER_GROUP = 16 << 10;

    private final CommandQueue queue;
    private final Buffers buffers;
    private final long items;
    private final long mostGroups;
    private final long perGroup;
    private final long generate;
    private final long compare;
    private final long checksum;

    HarnessKernels(CommandQueue queue, Buffers buffers, DeviceHandle handle, OpenClHardware hardware, KernelImage image)
            throws Failure, DeviceFault {
        this.queue = queue;
        this.buffers = buffers;
        // A CPU runs a group's items one after another, and is fastest when one of them reads memory in order.
        items = hardware.type() == OpenClHardware.Type.CPU ? 1 : Math.min(MOST_ITEMS, hardware.itemsPerGroup());
        mostGroups = GROUPS_PER_UNIT * handle.computeUnits();
        perGroup = buffers.allocate(Long.BYTES * mostGroups).orElseThrow(() -> new DeviceFault("the device is full"));
        List<Long> kernels = queue.kernels(image, List.of("generate", "compare", "checksum"));
        generate = kernels.get(0);
        compare = kernels.get(1);
        checksum = kernels.get(2);
    }

    void generate(long address, long count, Distribution distribution) throws Failure, DeviceFault {
        int width = distribution.type().bytes();
        launch(
                generate,
                count * width,
                buffers.handle(address),
                Buffers.offset(address),
                count,
                Elements.kind(distribution.type()),
                width,
                distribution.shape(),
                distribution.seed(),
                distribution.first(),
                distribution.second());
    }

    /** The offset of the first mismatch, or -1. */
    long compare(Device.Comparison wanted) throws Failure, DeviceFault {
        Device.Span actual = wanted.actual();
        long groups = launch(
                compare,
                actual.bytes(),
                buffers.handle(actual.address()),
                Buffers.offset(actual.address()),
                buffers.handle(wanted.expected()),
                Buffers.offset(wanted.expected()),
                actual.bytes(),
                wanted.from(),
                wanted.to(),
                Elements.kind(wanted.type()),
                wanted.type().bytes(),
                Double.doubleToRawLongBits(wanted.rtol()),
                Double.doubleToRawLongBits(wanted.atol()),
                wanted.thorough() ? 1 : 0,
                buffers.handle(perGroup));
        return results(groups).filter(offset -> offset >= 0).min().orElse(-1);
    }

    long checksum(Device.Span span) throws Failure, DeviceFault {
        return results(sum(span, true)).sum();
    }

    /** Reads every word, and does not wait. */
    void readThrough(Device.Span span) throws Failure, DeviceFault {
        sum(span, false);
    }

    private long sum(Device.Span span, boolean scrambled) throws Failure, DeviceFault {
        return launch(
                checksum,
                span.bytes(),
                buffers.handle(span.address()),
                Buffers.offset(span.address()),
                span.bytes(),
                scrambled ? 1 : 0,
                buffers.handle(perGroup));
    }

    /** Gives the number of work-groups. */
    private long launch(long kernel, long bytes, long... arguments) throws Failure, DeviceFault {
        for (int i = 0; i < arguments.length; i++) {
            OpenCl.check(OpenCl.clSetKernelArg(kernel, i, Long.BYTES, new long[] {arguments[i]}));
        }
        long groups = Math.min(mostGroups, bytes / BYTES_PER_GROUP + 1);
        OpenCl.check(OpenCl.clEnqueueNDRangeKernel(
                queue.id(), kernel, 1, 0, new long[] {groups * items}, new long[] {items}, 0, null, null));
        return groups;
    }

    private LongStream results(long groups) throws Failure, DeviceFault {
        long[] results = new long[(int) groups];
        OpenCl.check(OpenCl.clEnqueueReadBuffer(
                queue.id(), buffers.handle(perGroup), OpenCl.BLOCKING, 0, Long.BYTES * groups, results, 0, 0, 0));
        return LongStream.of(results);
    }
}
