package dev.warptune.worker.opencl;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.warptune.common.outcome.Status;
import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;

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
            OpenCl.check(OpenCl.clWaitForEvents(1, event));
            return Math.max(1, nanos(event[0], COMMAND_END) - nanos(event[0], COMMAND_START)) / 1e3;
        } finally {
            OpenCl.clReleaseEvent(event[0]);
        }
    }

    /** The caller releases the kernel, which alone holds its program. */
    long kernel(KernelImage image, String name) throws Failure, DeviceFault {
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
            long kernel = OpenCl.clCreateKernel(program, name, status);
            OpenCl.check(status[0]);
            return kernel;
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
