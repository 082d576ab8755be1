package dev.warptune.worker.devices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.campaign.Instance;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.message.Job;
import dev.warptune.common.workload.Language;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.Workload;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.worker.compile.Compiled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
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
@Tag("slow")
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

    /** The last variant is far from the baseline. A reference is left out, since cuBLAS is too large to install here. */
    @ParameterizedTest
    @MethodSource("campaignsWithHostFunctions")
    void aShippedCampaignWithHostFunctionsCompiles(Path file, @TempDir Path folder) {
        Sample sample = Sample.shipped(file.toString());
        List<Job.Entry> entries = sample.entries();
        try (DryCompile compiler = new DryCompile(Language.CUDA, Limits.DEFAULT, "sm_90", sample.blobs(), folder)) {
            assertThat(compiler.compile(
                            sample.workload(),
                            sample.workload().kernel(),
                            entries.get(entries.size() - 1).variant()))
                    .isInstanceOf(Compiled.Binary.class);
        }
    }

    static List<Path> campaigns() throws IOException {
        return all().stream().filter(file -> !callsHost(file)).toList();
    }

    static List<Path> campaignsWithHostFunctions() throws IOException {
        return all().stream().filter(ShippedCampaignsTest::callsHost).toList();
    }

    private static boolean callsHost(Path file) {
        Workload workload = Sample.shipped(file.toString()).workload();
        return workload.kernel().host()
                || (workload.reference() != null
                        && workload.reference().kernel().host());
    }

    private static List<Path> all() throws IOException {
        try (Stream<Path> files = Files.walk(CONFIGS)) {
            return files.filter(file -> file.toString().endsWith(".yaml"))
                    .map(CONFIGS::relativize)
                    .sorted()
                    .toList();
        }
    }
}
