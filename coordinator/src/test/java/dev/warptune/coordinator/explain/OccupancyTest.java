package dev.warptune.coordinator.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.outcome.Resources;
import dev.warptune.common.workload.Launch;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OccupancyTest {
    private static Optional<List<Occupancy.Limit>> limits(
            String arch, int threads, int registers, int shared, double occupancy) {
        return Occupancy.limits(
                arch, new Launch.Extent(threads, 1, 1), new Resources(registers, 0, 0, 0, shared, occupancy));
    }

    /** Resident warps and limits are what cudaOccMaxActiveBlocksPerMultiprocessor of CUDA 13.0 gives. */
    @ParameterizedTest
    @CsvSource({
        "sm_90, 256, 32, 0, 64, 64, ''",
        "sm_90, 512, 54, 0, 32, 64, registers",
        "sm_90, 756, 38, 0, 48, 64, registers block_size",
        "sm_90, 756, 24, 0, 48, 64, block_size",
        "sm_90, 32, 16, 0, 32, 64, block_count",
        "sm_90, 128, 32, 49152, 16, 64, shared_memory",
        "sm_80, 256, 32, 20480, 56, 64, shared_memory",
        "sm_86, 1024, 32, 0, 32, 48, block_size",
        "sm_89, 512, 54, 0, 32, 48, registers",
        "sm_89, 32, 20, 0, 24, 48, block_count",
        "sm_75, 96, 130, 0, 12, 32, registers",
        "sm_120, 128, 40, 33792, 8, 48, shared_memory"
    })
    void theLimitsAreThoseOfTheToolkitsCalculator(
            String arch, int threads, int registers, int shared, double warps, int mostWarps, String expected) {
        assertThat(limits(arch, threads, registers, shared, warps / mostWarps).orElseThrow().stream()
                        .map(Occupancy.Limit::toString)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @Test
    void nothingIsClaimedWhereTheDriverDisagreesOrTheArchitectureIsUnknown() {
        assertThat(limits("sm_90", 256, 32, 0, 0.5)).isEmpty();
        assertThat(limits("sm_999", 256, 32, 0, 1)).isEmpty();
    }
}
