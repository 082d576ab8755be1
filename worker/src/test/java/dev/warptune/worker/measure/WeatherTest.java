package dev.warptune.worker.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.outcome.Conditions;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class WeatherTest {
    private final AtomicInteger takes = new AtomicInteger();

    @Test
    void samplesTakenUnderThrottlingAreTakenAgain() throws Exception {
        Weather weather = throttledWhile(() -> takes.get() < 2);

        assertThat(weather.unthrottled(takes::incrementAndGet)).isEqualTo(2);
        assertThat(weather.conditions().orElseThrow().throttled()).isFalse();
        assertThat(weather.warnings()).isEmpty();
    }

    @Test
    void aDeviceThatIsAlwaysThrottledStillGivesTimesAndTheyAreFlagged() throws Exception {
        Weather weather = throttledWhile(() -> true);

        for (int variant = 0; variant < 1000; variant++) {
            weather.unthrottled(takes::incrementAndGet);
        }

        assertThat(takes.get()).isBetween(1002, 1100);
        assertThat(weather.conditions().orElseThrow().throttled()).isTrue();
        assertThat(weather.warnings()).singleElement().asString().contains("throttled");
    }

    @Test
    void anotherProcessOnTheDeviceDrawsAWarning() throws Exception {
        Weather weather = new Weather(
                new Sensors() {
                    @Override
                    public boolean shared() {
                        return true;
                    }
                },
                () -> 0);

        weather.unthrottled(takes::incrementAndGet);

        assertThat(weather.warnings()).singleElement().asString().contains("another process");
    }

    private static Weather throttledWhile(BooleanSupplier throttled) {
        return new Weather(
                new Sensors() {
                    @Override
                    public Optional<Conditions> conditions() {
                        return Optional.of(new Conditions(1089, 2619, 80, 700, throttled.getAsBoolean()));
                    }
                },
                () -> 0);
    }
}
