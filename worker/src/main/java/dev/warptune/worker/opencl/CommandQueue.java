package dev.warptune.worker.opencl;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.warptune.common.outcome.Status;
import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One device's context and its in-order queue. Both last as long as the process. */
record CommandQueue(long device, long context, long id) {
    private static final long PROFILING_ENABLE = 1 << 1;
    private static final int COMMAND_START = 0x1282;
    private static final int COMMAND_END = 0x1283;

    /** Puts a command on the queue. */
    interface Command {
        /** @param event receives the command's event */
        void enqueue(long[] event) throws Failure, DeviceFault;
    }

    static CommandQueue open(DeviceHandle device) throws IOException {
        long context = device.createContext();
        int[] status = {0};
        long queue = OpenCl.clCreateCommandQueue(context, device.id(), PROFILING_ENABLE, status);
        OpenCl.require(status[0]);
        return new CommandQueue(device.id(), context, queue);
    }

    void finish() throws Failure, DeviceFault {
        OpenCl.check(OpenCl.clFinish(id));
    }

    /** In microseconds, from the command's start to its end on the device's own clock. */
    double time(Command command) throws Failure, DeviceFault {
        long[] event = {0};
        command.enqueue(event);
        try {
            return between(event[0], event[0]);
        } finally {
            OpenCl.clReleaseEvent(event[0]);
        }
    }

    /** Waits for the last event. In microseconds, from the start of the first one's command to the end of the last's. */
    static double between(long first, long last) throws Failure, DeviceFault {
        OpenCl.check(OpenCl.clWaitForEvents(1, new long[] {last}));
        return Math.max(1, nanos(last, COMMAND_END) - nanos(first, COMMAND_START)) / 1e3;
    }

    /** The caller releases the kernels, which alone hold their program. */
    List<Long> kernels(KernelImage image, List<String> names) throws Failure, DeviceFault {
        byte[] binary = image.binary();
        int[] status = {0};
        long program;
        try (Memory bytes = new Memory(binary.length)) {
            bytes.write(0, binary, 0, binary.length);
            program = OpenCl.clCreateProgramWithBinary(
                    context,
                    1,
                    new long[] {device},
                    new long[] {binary.length},
                    new long[] {Pointer.nativeValue(bytes)},
                    0,
                    status);
        }
        if (status[0] == OpenCl.INVALID_BINARY) {
            throw new DeviceFault(
                    "the driver refuses a binary of its own making; it may have been updated since the worker started");
        }
        OpenCl.check(status[0]);
        try {
            int built = OpenCl.clBuildProgram(program, 1, new long[] {device}, image.options(), 0, 0);
            if (built == OpenCl.BUILD_PROGRAM_FAILURE || built == OpenCl.OUT_OF_RESOURCES) {
                throw Failure.contained(Status.LAUNCH_ERROR, "the driver cannot load it: " + OpenCl.explain(built));
            }
            OpenCl.check(built);
            List<Long> kernels = new ArrayList<>();
            for (String name : names) {
                kernels.add(OpenCl.clCreateKernel(program, name, status));
                OpenCl.check(status[0]);
            }
            return kernels;
        } finally {
            OpenCl.clReleaseProgram(program);
        }
    }

    private static long nanos(long event, int moment) throws Failure, DeviceFault {
        long[] nanos = {0};
        OpenCl.check(OpenCl.clGetEventProfilingInfo(event, moment, Long.BYTES, nanos, 0));
        return nanos[0];
    }
}
