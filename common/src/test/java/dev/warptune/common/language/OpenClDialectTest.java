package dev.warptune.common.language;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.workload.Language;
import dev.warptune.common.workload.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings("NullAway.Init")
class OpenClDialectTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            function: f} | function: f, compiler: nvcc}                                | 2 | an OpenCL driver has its own
            grid: 1}     | grid: 1, cluster: 2}                                        | 4 | OpenCL has no clusters
            grid: 1}     | grid: 1, cooperative: true}                                 | 4 | no cooperative launch
            grid: 1}     | grid: 1, carveout: 50}                                      | 4 | cannot divide L1
            timing: {}   | constants: [{name: t, type: int32, length: 1}]              | 6 | as a __constant argument
            timing: {}   | verify: {sanitize: true}                                    | 6 | only CUDA kernels
            timing: {}   | verify: {reference: {source: f.cu, function: f}}            | 6 | in the kernel's language
            """)
    void aKeyThatOnlyCudaHasIsRefusedWithItsLine(String written, String instead, int line, String cause)
            throws IOException {
        Files.writeString(folder.resolve("f.cl"), "");
        Path file = Files.writeString(folder.resolve("f.yaml"), """
                name: f
                kernel: {source: f.cl, function: f}
                parameters: {P: [1]}
                launch: {block: 1, grid: 1}
                arguments: []
                timing: {}
                """.replace(written, instead));

        assertThatThrownBy(() -> LocalCampaign.read(file, List.of())).hasMessageContainingAll("f.yaml:" + line, cause);
    }

    @Test
    void severalLocalArgumentsOfAT1FileEachGetTheSizeOfTheLargest() throws IOException {
        Campaign campaign = t1("B", """
                {"Type": "float", "Size": "B", "MemoryType": "Local"}, {"Type": "double", "Size": "B", "MemoryType": "Local"}""");

        assertThat(campaign.language()).isEqualTo(Language.OPENCL);
        assertThat(campaign.instances().get(0).baselineVariant().launch())
                .isEqualTo(new Launch(new Launch.Extent(32, 1, 1), new Launch.Extent(8, 1, 1), 64));
    }

    @Test
    void aT1FileWhoseKernelHasAMistakeCanStillBeCountedAndReplayed() throws IOException {
        Campaign campaign = t1("block_size_x", "");

        assertThat(campaign.instances().get(0).space().count()).isEqualTo(2);
        assertThat(campaign.remarks().obstacles()).singleElement().asString().contains("block_size_x");
    }

    private Campaign t1(String block, String arguments) throws IOException {
        Files.writeString(folder.resolve("f.cl"), "");
        Path file = Files.writeString(folder.resolve("f.json"), """
                {"ConfigurationSpace": {"TuningParameters": [{"Name": "B", "Type": "int", "Values": "[8, 16]"}]},
                 "KernelSpecification": {"Language": "OpenCL", "KernelName": "f", "KernelFile": "f.cl",
                   "LocalSize": {"X": "%s"}, "GlobalSize": {"X": "256"}, "Arguments": [%s]}}""".formatted(block, arguments));
        return LocalCampaign.read(file, List.of()).campaign();
    }
}
