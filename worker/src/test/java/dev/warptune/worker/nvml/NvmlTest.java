package dev.warptune.worker.nvml;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.NativeLibrary;
import dev.warptune.common.outcome.Conditions;
import dev.warptune.testing.SimulatedDriver;
import dev.warptune.worker.measure.Sensors;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NvmlTest {
    private static final String SECOND = "GPU-bbbbbbbb-bbbb-bbbb-bbbb-bbbbbbbbbbbb";
    private static final String SLICED = "GPU-cccccccc-cccc-cccc-cccc-cccccccccccc";

    @BeforeAll
    static void startTheSimulation(@TempDir Path folder) throws Exception {
        SimulatedDriver.install("simulated-gpu.c", folder);
        NativeLibrary.addSearchPath("libnvidia-ml.so.1", folder.toString());
        assertThat(Nvml.start()).contains("999.1");
    }

    @Test
    void aGpuIsFoundByItsUuid() {
        Sensors sensors = Nvml.sensors(SECOND, Optional.empty(), 1100);

        assertThat(sensors.conditions()).contains(new Conditions(1100, 1100, 50, 222, false));
        assertThat(sensors.energyMillijoules()).isPresent();
        assertThat(Nvml.sensors("GPU-of-another-maker", Optional.empty(), 1100)).isSameAs(Sensors.NONE);
    }

    @Test
    void aBoardInSlicesHasConditionsButNoEnergy() {
        Sensors sensors = Nvml.sensors(SLICED, Optional.empty(), 2000);

        assertThat(sensors.conditions()).isPresent();
        assertThat(sensors.energyMillijoules()).isEmpty();
    }

    @Test
    void otherProcessesAreLookedForOnlyOnRequest() {
        assertThat(Nvml.sensors(SLICED, Optional.of(SLICED), 2000).sharedBeyond(1))
                .isTrue();
        assertThat(Nvml.sensors(SLICED, Optional.of(SLICED), 2000).sharedBeyond(2))
                .isFalse();
        assertThat(Nvml.sensors(SLICED, Optional.empty(), 2000).sharedBeyond(0)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"1980, 0, false", "1965, 4, false", "1755, 0, false", "1755, 4, true", "1089, 0, true"})
    void aGpuIsThrottledWhenItsClockIsDownForAReasonOrFarDown(int megahertz, long reasons, boolean throttled) {
        assertThat(Nvml.throttled(megahertz, 1980, reasons)).isEqualTo(throttled);
    }
}
