package dev.warptune.worker.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.outcome.Conditions;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class ThrottleMonitorTest {
    private final AtomicInteger takes = new AtomicInteger();

    @Test
    void samplesTakenUnderThrottlingAreTakenAgain() throws Exception {
        ThrottleMonitor throttleMonitor = throttledWhile(() -> takes.get() < 2);

        assertThat(throttleMonitor.unthrottled(takes::incrementAndGet)).isEqualTo(2);
        assertThat(throttleMonitor.conditions().orElseThrow().throttled()).isFalse();
        assertThat(throttleMonitor.warnings()).isEmpty();
    }

    @Test
    void aDeviceThatIsAlwaysThrottledStillGivesTimesAndTheyAreFlagged() throws Exception {
        ThrottleMonitor throttleMonitor = throttledWhile(() -> true);

        for (int variant = 0; variant < 1000; variant++) {
            throttleMonitor.unthrottled(takes::incrementAndGet);
        }

        assertThat(takes.get()).isBetween(1002, 1100);
        assertThat(throttleMonitor.conditions().orElseThrow().throttled()).isTrue();
        assertThat(throttleMonitor.warnings()).singleElement().asString().contains("throttled");
    }

    @Test
    void anotherProcessOnTheDeviceDrawsAWarning() throws Exception {
        ThrottleMonitor throttleMonitor = new ThrottleMonitor(
                new Sensors() {
                    @Override
                    public boolean shared() {
                        return true;
                    }
                },
                () -> 0);

        throttleMonitor.unthrottled(takes::incrementAndGet);

        assertThat(throttleMonitor.warnings()).singleElement().asString().contains("another process");
    }

    private static ThrottleMonitor throttledWhile(BooleanSupplier throttled) {
        return new ThrottleMonitor(
                new Sensors() {
                    @Override
                    public Optional<Conditions> conditions() {
                        return Optional.of(new Conditions(1089, 2619, 80, 700, throttled.getAsBoolean()));
                    }
                },
                () -> 0);
    }
}
