package dev.warptune.worker.nvml;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import dev.warptune.common.outcome.Conditions;
import dev.warptune.worker.measure.Sensors;
import java.util.Optional;
import java.util.OptionalLong;

/** One GPU's sensors. It is found by its UUID, because NVML numbers GPUs without regard to CUDA_VISIBLE_DEVICES. */
public final class Nvml implements Sensors {
    private static final int SUCCESS = 0;
    private static final int INSUFFICIENT_SIZE = 7;
    private static final int CLOCK_SM = 1;
    private static final int CLOCK_MEMORY = 2;
    private static final int TEMPERATURE_GPU = 0;
    private static final int MIG_ENABLED = 1;
    /** The power cap, hardware slowdown, software and hardware thermal slowdown, and the power brake. */
    private static final long SLOWDOWNS = 0x4 | 0x8 | 0x20 | 0x40 | 0x80;

    private final long device;
    /** The slice or GPU whose processes are counted. */
    private final OptionalLong counted;

    private final int ratedMhz;
    private final boolean sliced;

    private Nvml(long device, OptionalLong counted, int ratedMhz) {
        this.device = device;
        this.counted = counted;
        this.ratedMhz = ratedMhz;
        int[] mode = {0};
        sliced = nvmlDeviceGetMigMode(device, mode, new int[1]) == SUCCESS && mode[0] == MIG_ENABLED;
    }

    /** The driver's version, or empty where NVML does not work. */
    public static Optional<String> start() {
        try {
            Native.register(Nvml.class, NativeLibrary.getInstance("libnvidia-ml.so.1"));
        } catch (UnsatisfiedLinkError absent) {
            return Optional.empty();
        }
        byte[] version = new byte[80];
        return nvmlInit_v2() == SUCCESS && nvmlSystemGetDriverVersion(version, version.length) == SUCCESS
                ? Optional.of(Native.toString(version))
                : Optional.empty();
    }

    /**
     * Call {@link #start} first.
     *
     * @param countedUuid that of the slice or GPU on which other processes are looked for; empty to look for none
     * @param ratedMhz the driver's clock rate. NVML's highest clock may be far above any that the GPU holds under load.
     */
    public static Sensors sensors(String boardUuid, Optional<String> countedUuid, int ratedMhz) {
        OptionalLong board = handle(boardUuid);
        return board.isPresent()
                ? new Nvml(board.getAsLong(), countedUuid.map(Nvml::handle).orElse(OptionalLong.empty()), ratedMhz)
                : Sensors.NONE;
    }

    private static OptionalLong handle(String uuid) {
        long[] handle = {0};
        return nvmlDeviceGetHandleByUUID(uuid, handle) == SUCCESS ? OptionalLong.of(handle[0]) : OptionalLong.empty();
    }

    /** Judges by the clock: a GPU often reports a reason while barely slowed, and none when its clock is pinned low. */
    static boolean throttled(int clockMhz, int ratedMhz, long reasons) {
        return clockMhz < ratedMhz * ((reasons & SLOWDOWNS) != 0 ? 0.95 : 0.6);
    }

    @Override
    public Optional<Conditions> conditions() {
        int[] clock = {0};
        if (nvmlDeviceGetClockInfo(device, CLOCK_SM, clock) != SUCCESS) {
            return Optional.empty();
        }
        int[] memoryClock = {0};
        int[] temperature = {0};
        int[] milliwatts = {0};
        long[] reasons = {0};
        nvmlDeviceGetCurrentClocksThrottleReasons(device, reasons);
        nvmlDeviceGetClockInfo(device, CLOCK_MEMORY, memoryClock);
        nvmlDeviceGetTemperature(device, TEMPERATURE_GPU, temperature);
        nvmlDeviceGetPowerUsage(device, milliwatts);
        return Optional.of(new Conditions(
                clock[0],
                memoryClock[0],
                temperature[0],
                milliwatts[0] / 1e3,
                throttled(clock[0], ratedMhz, reasons[0])));
    }

    /** Counts processes, including this one, because in a container NVML's process ids differ from ours. */
    @Override
    public boolean sharedBeyond(int known) {
        int[] count = {0};
        return counted.isPresent()
                && nvmlDeviceGetComputeRunningProcesses_v3(counted.getAsLong(), count, 0) == INSUFFICIENT_SIZE
                && count[0] > 1 + known;
    }

    /** A slice has none, since the board's counter includes the other slices. */
    @Override
    public OptionalLong energyMillijoules() {
        long[] total = {0};
        return !sliced && nvmlDeviceGetTotalEnergyConsumption(device, total) == SUCCESS
                ? OptionalLong.of(total[0])
                : OptionalLong.empty();
    }

    private static native int nvmlInit_v2();

    private static native int nvmlSystemGetDriverVersion(byte[] version, int length);

    private static native int nvmlDeviceGetHandleByUUID(String uuid, long[] device);

    private static native int nvmlDeviceGetMigMode(long device, int[] current, int[] pending);

    private static native int nvmlDeviceGetClockInfo(long device, int clock, int[] megahertz);

    private static native int nvmlDeviceGetTemperature(long device, int sensor, int[] celsius);

    private static native int nvmlDeviceGetPowerUsage(long device, int[] milliwatts);

    private static native int nvmlDeviceGetCurrentClocksThrottleReasons(long device, long[] reasons);

    private static native int nvmlDeviceGetComputeRunningProcesses_v3(long device, int[] count, long processes);

    private static native int nvmlDeviceGetTotalEnergyConsumption(long device, long[] millijoules);
}
