package dev.warptune.worker.devices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.campaign.Instance;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.workload.Language;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every campaign under configs/, with real compilers and no GPU. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
@Timeout(120)
@Needs({Prerequisite.CC, Prerequisite.NVRTC, Prerequisite.NVCC, Prerequisite.OPENCL})
class ShippedCampaignsTest {
    private static final Path CONFIGS = Path.of(System.getProperty("warptune.root"), "configs");

    @ParameterizedTest
    @MethodSource("campaigns")
    void aShippedCampaignReadsAndItsBaselineAndReferenceCompile(Path file, @TempDir Path folder) throws Exception {
        LocalCampaign local = Sample.shipped(file.toString()).local();
        Campaign campaign = local.campaign();
        // A size is no macro, so one stands for all.
        Instance instance = campaign.instances().get(0);
        boolean cuda = instance.workload().language() == Language.CUDA;

        for (String arch : cuda ? List.of("sm_80", "sm_90") : List.of("")) {
            assertThat(DryCompile.compile(
                            instance.workload(),
                            instance.variant(instance.baseline()),
                            campaign.limits(),
                            arch,
                            local.blobs(),
                            Files.createTempDirectory(folder, "scratch")))
                    .as("%s %s", file, arch)
                    .isEmpty();
        }
    }

    static List<Path> campaigns() throws IOException {
        try (Stream<Path> files = Files.walk(CONFIGS)) {
            return files.filter(file -> file.toString().endsWith(".yaml"))
                    .map(CONFIGS::relativize)
                    .sorted()
                    .toList();
        }
    }
}
