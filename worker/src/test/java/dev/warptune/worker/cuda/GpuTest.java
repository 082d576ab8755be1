package dev.warptune.worker.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.workload.Launch;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpuTest {
    private static final Gpu H100 = new Gpu(
            0,
            "H100",
            "GPU-0",
            "sm_90",
            1024,
            new Launch.Extent(1024, 1024, 64),
            new Launch.Extent(Integer.MAX_VALUE, 65535, 65535),
            232_448);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | 1     | 32 | 32 | 232448 |
            0 | 1     | 32 | 1  | 0      | the grid is 0, and every dimension must be at least 1
            1 | 65536 | 32 | 1  | 0      | the grid is 1 x 65536 x 1, and H100 allows 2147483647 x 65535 x 65535
            1 | 1     | 64 | 32 | 0      | the block has 2048 threads, and H100 allows 1024
            1 | 1     | 32 | 1  | 307200 | asks for 307200 bytes of shared memory, and H100 allows 232448 for a block
            """)
    void aLaunchBeyondALimitIsRefusedWithTheRequestAndTheLimit(
            long gridX, long gridY, long blockX, long blockY, long shared, @Nullable String message) {
        Launch launch = new Launch(new Launch.Extent(gridX, gridY, 1), new Launch.Extent(blockX, blockY, 1), shared);

        assertThat(H100.refusal(launch).map(Outcome.Failed::message)).isEqualTo(Optional.ofNullable(message));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sm_90  | 16 |
            sm_100 | 2  |
            sm_89  | 2  | clusters need sm_90 or later, and H100 is sm_89
            sm_90  | 3  | the grid is 64, which is not a whole number of clusters of 3
            sm_90  | 32 | the cluster is 32, and no GPU allows more than 16 blocks in one
            """)
    void aClusterNeedsAGpuThatHasThemAndAGridThatItDivides(String arch, long blocks, @Nullable String message) {
        Gpu gpu = new Gpu(0, "H100", "GPU-0", arch, 1024, H100.block(), H100.grid(), 0);
        Launch launch = new Launch(
                new Launch.Extent(64, 1, 1), Launch.Extent.ONE, 0, new Launch.Extent(blocks, 1, 1), false, null, null);

        assertThat(gpu.refusal(launch).map(Outcome.Failed::message)).isEqualTo(Optional.ofNullable(message));
    }
}
