package dev.warptune.worker.measure;

import dev.warptune.common.outcome.Conditions;
import dev.warptune.worker.runner.DeviceFault;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;

/** Watches a device for conditions that distort samples, such as throttling, and decides when to retake them. */
final class ThrottleMonitor {
    /** Sensors are slow to read, and change no faster than this. */
    private static final long FRESH_NANOS = Duration.ofMillis(50).toNanos();

    private static final long SHARING_FRESH_NANOS = Duration.ofSeconds(1).toNanos();
    private static final Duration COOLING = Duration.ofMillis(50);
    private static final int MOST_RETAKES = 2;
    /** The initial time allowed for retakes. It grows by a twentieth of the elapsed time. */
    private static final long ALLOWANCE_NANOS = Duration.ofMillis(500).toNanos();

    private final Sensors sensors;
    private final IntSupplier siblings;
    private final Set<String> warnings = new LinkedHashSet<>();
    private Optional<Conditions> conditions = Optional.empty();
    private long readAt = System.nanoTime() - SHARING_FRESH_NANOS;
    private long sharingReadAt = readAt;
    private long allowance = ALLOWANCE_NANOS;
    private long allowanceAt = readAt;

    interface Sampling<T> {
        T take() throws Failure, DeviceFault;
    }

    /** @param siblings gives how many more processes of this worker have the device open, and are idle while it times */
    ThrottleMonitor(Sensors sensors, IntSupplier siblings) {
        this.siblings = siblings;
        this.sensors = sensors;
    }

    /** Takes samples, and again after a pause if the device was throttled and there is time for it. */
    <T> T unthrottled(Sampling<T> sampling) throws Failure, DeviceFault, InterruptedException {
        for (int retakes = 0; ; retakes++) {
            long start = System.nanoTime();
            T samples = sampling.take();
            read();
            if (conditions.filter(Conditions::throttled).isEmpty()) {
                return samples;
            } else if (retakes == MOST_RETAKES || !afford(System.nanoTime() - start + COOLING.toNanos())) {
                warnings.add(
                        "the GPU was throttled, and stayed so when samples were taken again: times may be too long");
                return samples;
            }
            Thread.sleep(COOLING.toMillis());
        }
    }

    /** The conditions under which the last samples were taken. */
    Optional<Conditions> conditions() {
        return conditions;
    }

    void warn(String warning) {
        warnings.add(warning);
    }

    /** The warnings since the last call. */
    List<String> warnings() {
        List<String> taken = List.copyOf(warnings);
        warnings.clear();
        return taken;
    }

    private void read() {
        long now = System.nanoTime();
        if (now - readAt >= FRESH_NANOS) {
            conditions = sensors.conditions();
            readAt = System.nanoTime();
        }
        if (now - sharingReadAt >= SHARING_FRESH_NANOS) {
            sharingReadAt = now;
            if (sensors.sharedBeyond(siblings.getAsInt())) {
                warnings.add("another process is using the GPU, which can disturb the times");
            }
        }
    }

    private boolean afford(long nanos) {
        long now = System.nanoTime();
        allowance = Math.min(ALLOWANCE_NANOS, allowance + (now - allowanceAt) / 20);
        allowanceAt = now;
        if (allowance <= 0) {
            return false;
        }
        allowance -= nanos;
        return true;
    }
}
