package dev.warptune.worker.opencl;

import dev.warptune.common.recording.Architectures;
import dev.warptune.common.workload.Launch;
import dev.warptune.worker.cpu.Processor;
import dev.warptune.worker.measure.Sensors;
import dev.warptune.worker.nvml.Nvml;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;

/** A device as the driver knows it. It is good only in the process that listed it. */
record DeviceHandle(long platform, long id) {
    private static final int MOST = 256;
    private static final long TYPE_CPU = 1 << 1;
    private static final long TYPE_GPU = 1 << 2;
    private static final long TYPE_ALL = 0xffffffffL;
    private static final int CONTEXT_PLATFORM = 0x1084;
    private static final int PLATFORM_NAME = 0x0902;

    private static final int TYPE = 0x1000;
    private static final int MAX_COMPUTE_UNITS = 0x1002;
    private static final int MAX_WORK_GROUP_SIZE = 0x1004;
    private static final int MAX_WORK_ITEM_SIZES = 0x1005;
    private static final int MAX_CLOCK_FREQUENCY = 0x100C;
    private static final int MAX_MEM_ALLOC_SIZE = 0x1010;
    private static final int GLOBAL_MEM_CACHE_SIZE = 0x101E;
    private static final int GLOBAL_MEM_SIZE = 0x101F;
    private static final int LOCAL_MEM_SIZE = 0x1023;
    private static final int COMPILER_AVAILABLE = 0x1028;
    private static final int NAME = 0x102B;
    private static final int DRIVER_VERSION = 0x102D;
    private static final int EXTENSIONS = 0x1030;
    private static final int UUID_KHR = 0x106A;
    private static final int COMPUTE_CAPABILITY_MAJOR_NV = 0x4000;
    private static final int COMPUTE_CAPABILITY_MINOR_NV = 0x4001;
    private static final int BOARD_NAME_AMD = 0x4038;

    /**
     * Loads OpenCL. Gives at least one, platform by platform, in the loader's order.
     *
     * @throws IOException that says what to install
     */
    static List<DeviceHandle> all() throws IOException {
        OpenCl.load();
        List<DeviceHandle> devices = new ArrayList<>();
        for (long platform : listed((ids, count) -> OpenCl.clGetPlatformIDs(MOST, ids, count))) {
            for (long id : listed((ids, count) -> OpenCl.clGetDeviceIDs(platform, TYPE_ALL, MOST, ids, count))) {
                devices.add(new DeviceHandle(platform, id));
            }
        }
        if (devices.isEmpty()) {
            throw new IOException(
                    "no OpenCL device, which only .cl kernels need: the loader finds no driver that has one."
                            + " Install the device's OpenCL driver; one that /etc/OpenCL/vendors does not list can be named in OCL_ICD_FILENAMES.");
        }
        return devices;
    }

    static List<OpenClHardware> describe(List<DeviceHandle> all) {
        return IntStream.range(0, all.size())
                .mapToObj(i -> all.get(i).describe(i))
                .toList();
    }

    /** It lasts as long as the process. */
    long createContext() throws IOException {
        int[] status = {0};
        long context =
                OpenCl.clCreateContext(new long[] {CONTEXT_PLATFORM, platform, 0}, 1, new long[] {id}, 0, 0, status);
        OpenCl.require(status[0]);
        return context;
    }

    long computeUnits() {
        return number(MAX_COMPUTE_UNITS);
    }

    long memoryBytes() {
        return number(GLOBAL_MEM_SIZE);
    }

    long largestBufferBytes() {
        return number(MAX_MEM_ALLOC_SIZE);
    }

    long cacheBytes() {
        return number(GLOBAL_MEM_CACHE_SIZE);
    }

    /** The same as the other back ends have for this device, so that none of them times it while another does. */
    String identity(int ordinal) {
        return isCpu() ? "cpu" : uuid().orElse("opencl-" + ordinal);
    }

    /** Only NVIDIA's GPUs have any. They look for no other process, since our own compilers have the GPU open too. */
    Sensors sensors() {
        return uuid().filter(uuid -> isNvidia() && Nvml.start().isPresent())
                .map(uuid -> Nvml.sensors(uuid, Optional.empty(), (int) number(MAX_CLOCK_FREQUENCY)))
                .orElse(Sensors.NONE);
    }

    private Optional<String> uuid() {
        ByteBuffer uuid = OpenCl.bytes(query(UUID_KHR)).order(ByteOrder.BIG_ENDIAN);
        return !isCpu() && has("cl_khr_device_uuid") && uuid.hasRemaining()
                ? Optional.of("GPU-" + new UUID(uuid.getLong(), uuid.getLong()))
                : Optional.empty();
    }

    private OpenClHardware describe(int ordinal) {
        // AMD's driver gives the architecture as the name, and the product only through its extension.
        String name = text(NAME);
        String board = has("cl_amd_device_attribute_query") ? text(BOARD_NAME_AMD) : "";
        String arch = isCpu()
                ? Processor.arch()
                : isNvidia()
                        ? "sm_" + number(COMPUTE_CAPABILITY_MAJOR_NV) + number(COMPUTE_CAPABILITY_MINOR_NV)
                        : Architectures.of(name);
        LongBuffer axes = OpenCl.bytes(query(MAX_WORK_ITEM_SIZES)).asLongBuffer();
        return new OpenClHardware(
                ordinal,
                board.isEmpty() ? name : board,
                arch,
                OpenCl.text((capacity, value, size) ->
                                OpenCl.clGetPlatformInfo(platform, PLATFORM_NAME, capacity, value, size))
                        + " " + text(DRIVER_VERSION),
                isCpu()
                        ? OpenClHardware.Type.CPU
                        : (number(TYPE) & TYPE_GPU) != 0 ? OpenClHardware.Type.GPU : OpenClHardware.Type.OTHER,
                number(MAX_WORK_GROUP_SIZE),
                axes.remaining() < 3 ? Launch.Extent.ONE : new Launch.Extent(axes.get(), axes.get(), axes.get()),
                number(LOCAL_MEM_SIZE),
                lack(),
                uuid().orElse(null));
    }

    private String lack() {
        if (number(COMPILER_AVAILABLE) == 0) {
            return "has no compiler. Install the full OpenCL driver.";
        }
        return has("cl_khr_fp64")
                ? ""
                : "has no double precision (cl_khr_fp64), in which outputs are compared. On Intel's GPUs, set"
                        + " OverrideDefaultFP64Settings=1 and IGC_EnableDPEmulation=1.";
    }

    private boolean isCpu() {
        return (number(TYPE) & TYPE_CPU) != 0;
    }

    private boolean isNvidia() {
        return has("cl_nv_device_attribute_query");
    }

    private boolean has(String extension) {
        return List.of(text(EXTENSIONS).split("\\s+")).contains(extension);
    }

    private long number(int question) {
        return OpenCl.number(query(question));
    }

    private String text(int question) {
        return OpenCl.text(query(question));
    }

    private OpenCl.Query query(int question) {
        return (capacity, value, size) -> OpenCl.clGetDeviceInfo(id, question, capacity, value, size);
    }

    /** Having none is an error to OpenCL. */
    private static long[] listed(ToIntBiFunction<long[], int[]> list) {
        long[] ids = new long[MOST];
        int[] count = {0};
        return Arrays.copyOf(ids, list.applyAsInt(ids, count) == OpenCl.SUCCESS ? Math.min(MOST, count[0]) : 0);
    }
}
