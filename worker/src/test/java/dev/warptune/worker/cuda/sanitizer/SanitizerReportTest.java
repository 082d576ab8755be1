package dev.warptune.worker.cuda.sanitizer;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The texts have the form in which compute-sanitizer 2025.3 logs. */
class SanitizerReportTest {

    @Test
    void aStrayReadKeepsItsPlaceAndItsArray() {
        assertThat(SanitizerReport.fault("""
                ========= Invalid __global__ read of size 4 bytes
                =========     at gemv+0xb10 in traps.cu:11
                =========     by thread (100,0,0) in block (255,0,0)
                =========     Access to 0x7f596b804000 is out of bounds
                =========     and is 1 bytes after the nearest allocation, W, of size 16793600 bytes
                =========
                ========= Invalid __global__ read of size 4 bytes
                """))
                .contains(
                        "Invalid __global__ read of size 4 bytes at gemv+0xb10 in traps.cu:11 by thread (100,0,0) in block (255,0,0) Access is out of bounds and is 1 bytes after the nearest allocation, W, of size 16793600 bytes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Error", "Warning"})
    void aRaceKeepsOnePairOfAccesses(String severity) {
        assertThat(SanitizerReport.fault("""
                ========= %s: Race reported between Write access at mm+0x780 in war.cu:5
                =========     and Read access at mm+0x530 in war.cu:7 [192 hazards]
                =========     and Read access at mm+0x550 in war.cu:7 [192 hazards]
                """.formatted(severity)))
                .contains(
                        "Race reported between Write access at mm+0x780 in war.cu:5 and Read access at mm+0x530 in war.cu:7");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "========= Error: Device not supported.",
                "========= Internal Sanitizer Error: Failed to allocate memory",
                "still running after 10.0 s (limits.run)"
            })
    void theToolsOwnTroubleIsNoFaultOfTheKernel(String logged) {
        assertThat(SanitizerReport.fault(logged)).isEmpty();
    }
}
