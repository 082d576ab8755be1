package dev.warptune.worker.opencl;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import com.sun.jna.StringArray;
import dev.warptune.worker.compile.CompilerMain;
import dev.warptune.worker.compile.CompilerProtocol;
import dev.warptune.worker.compile.Tool;
import dev.warptune.worker.compile.Toolchain;
import dev.warptune.worker.process.Parent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The compilers of this host's OpenCL drivers, as seen from the process that calls them. */
final class OpenClTool implements Tool {
    private static final int PROGRAM_BINARY_SIZES = 0x1165;
    private static final int PROGRAM_BINARIES = 0x1166;
    private static final int PROGRAM_BUILD_LOG = 0x1183;

    /** PoCL writes "error: FILE:1:2: why", where other compilers write "FILE:1:2: error: why". */
    private static final Pattern KIND_FIRST =
            Pattern.compile("(?m)^(error|warning): (.*?:\\d+:\\d+)(?: <Spelling=[^>]*>)?: ");

    private final List<DeviceHandle> handles;
    private final List<OpenClHardware> devices;
    private final Map<DeviceHandle, Long> contexts = new HashMap<>();

    private OpenClTool(List<DeviceHandle> handles) {
        this.handles = handles;
        devices = DeviceHandle.describe(handles);
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        CompilerMain.serve(() -> new OpenClTool(DeviceHandle.all()));
    }

    /** It has no version of its own: a device's kind has that of its driver. */
    @Override
    public Toolchain describe() {
        return new Toolchain(
                "OpenCL C",
                "the device's driver",
                "",
                devices.stream().map(OpenClHardware::arch).distinct().toList());
    }

    /** An answer has an entry for each kernel, with a line for each of its parameters. */
    @Override
    public CompilerProtocol.Answer compile(CompilerProtocol.Request request) throws IOException {
        DeviceHandle device = deviceFor(request.target());
        Long context = contexts.get(device);
        if (context == null) {
            context = device.createContext();
            contexts.put(device, context);
        }
        Parent.workIn(request.folder());
        int[] status = {0};
        // To a driver, an empty source is a mistake of the caller.
        long program = OpenCl.clCreateProgramWithSource(
                context, 1, new StringArray(new String[] {request.text() + "\n"}), 0, status);
        OpenCl.require(status[0]);
        try {
            int built = OpenCl.clBuildProgram(
                    program, 1, new long[] {device.id()}, String.join(" ", request.options()), 0, 0);
            String log = KIND_FIRST
                    .matcher(OpenCl.text((capacity, value, size) -> OpenCl.clGetProgramBuildInfo(
                            program, device.id(), PROGRAM_BUILD_LOG, capacity, value, size)))
                    .replaceAll("$2: $1: ");
            if (built == OpenCl.OUT_OF_HOST_MEMORY) {
                return CompilerProtocol.Answer.failure("the compiler is out of memory");
            } else if (built == OpenCl.INVALID_BUILD_OPTIONS) {
                return CompilerProtocol.Answer.failure("the OpenCL driver refuses one of kernel.options: " + log);
            } else if (built != OpenCl.SUCCESS) {
                return CompilerProtocol.Answer.failure(log.isEmpty() ? OpenCl.explain(built) : log);
            }
            return answer(program, request, log);
        } finally {
            OpenCl.clReleaseProgram(program);
        }
    }

    /** A target can also be an architecture, from {@code check --arch}. An empty one gets the usual device. */
    private DeviceHandle deviceFor(String target) {
        return handles.get(devices.stream()
                .filter(device ->
                        device.target().equals(target) || device.arch().equals(target))
                .findFirst()
                .orElse(OpenClHardware.usual(devices).get(0))
                .ordinal());
    }

    private static CompilerProtocol.Answer answer(long program, CompilerProtocol.Request request, String log)
            throws IOException {
        List<String> entries = new ArrayList<>();
        for (String name : request.kernels()) {
            int[] status = {0};
            long kernel = OpenCl.clCreateKernel(program, name, status);
            if (status[0] == OpenCl.INVALID_KERNEL_NAME) {
                return CompilerProtocol.Answer.failure(request.file() + " has no __kernel function named " + name);
            } else if (status[0] != OpenCl.SUCCESS) {
                return CompilerProtocol.Answer.failure(
                        "the driver cannot make a kernel of " + name + ": " + OpenCl.explain(status[0]));
            }
            try {
                entries.add(KernelParameter.allOf(kernel).stream()
                        .map(KernelParameter::encode)
                        .collect(Collectors.joining("\n")));
            } finally {
                OpenCl.clReleaseKernel(kernel);
            }
        }
        return new CompilerProtocol.Answer(binary(program), log, entries, List.of(), List.of());
    }

    private static byte[] binary(long program) throws IOException {
        long[] size = {0};
        OpenCl.require(OpenCl.clGetProgramInfo(program, PROGRAM_BINARY_SIZES, Long.BYTES, size, 0));
        try (Memory binary = new Memory(Math.max(1, size[0]))) {
            OpenCl.require(OpenCl.clGetProgramInfo(
                    program, PROGRAM_BINARIES, Long.BYTES, new long[] {Pointer.nativeValue(binary)}, 0));
            return binary.getByteArray(0, (int) size[0]);
        }
    }
}
