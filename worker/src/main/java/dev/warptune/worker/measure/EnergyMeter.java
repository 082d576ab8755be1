package dev.warptune.worker.measure;

import dev.warptune.worker.runner.DeviceFault;
import java.time.Duration;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Measures the energy of one run. A GPU's counter advances about ten times a second, so the kernel is repeated between
 * two counter updates. The energy of restoring the arrays is measured the same way and subtracted.
 */
final class EnergyMeter {
    private static final long WINDOW_NANOS = Duration.ofMillis(150).toNanos();
    private static final long STUCK_NANOS = Duration.ofSeconds(3).toNanos();
    /** Reading the counter is slow, and the device rests meanwhile. */
    private static final long BETWEEN_READINGS_NANOS = Duration.ofMillis(5).toNanos();

    private final Sensors sensors;
    private final Slate slate;
    private final Map<Workspace, Double> preparationUj = new WeakHashMap<>();

    EnergyMeter(Sensors sensors, Slate slate) {
        this.sensors = sensors;
        this.slate = slate;
    }

    boolean measurable() {
        return sensors.energyMillijoules().isPresent();
    }

    double microjoules(LoadedVariant loaded, Workspace workspace) throws Failure, DeviceFault {
        long start = System.nanoTime();
        Double preparation = preparationUj.get(workspace);
        if (preparation == null) {
            preparation = perRepeat(loaded, false);
            preparationUj.put(workspace, preparation);
        }
        double total = perRepeat(loaded, true);
        slate.timed(start);
        return Math.max(total - preparation, total / 100);
    }

    private double perRepeat(LoadedVariant loaded, boolean withRun) throws Failure, DeviceFault {
        Step first = untilStep(loaded, withRun, 0);
        Step last = untilStep(loaded, withRun, WINDOW_NANOS);
        return (last.millijoules - first.millijoules) * 1e3 / last.repeats;
    }

    private record Step(long millijoules, long repeats) {}

    /** Repeats for at least the time given, and on until the counter moves. */
    private Step untilStep(LoadedVariant loaded, boolean withRun, long leastNanos) throws Failure, DeviceFault {
        long start = System.nanoTime();
        long repeats = 0;
        for (long before = counter(); ; ) {
            long burst = System.nanoTime();
            do {
                loaded.repeat(withRun);
                repeats++;
            } while (System.nanoTime() - burst < BETWEEN_READINGS_NANOS);
            long now = counter();
            long elapsed = System.nanoTime() - start;
            if (now != before && elapsed >= leastNanos) {
                return new Step(now, repeats);
            } else if (elapsed > STUCK_NANOS) {
                throw new DeviceFault("the GPU's energy counter does not move");
            }
            before = now;
        }
    }

    private long counter() throws DeviceFault {
        return sensors.energyMillijoules()
                .orElseThrow(() -> new DeviceFault("the GPU's energy counter cannot be read"));
    }
}
