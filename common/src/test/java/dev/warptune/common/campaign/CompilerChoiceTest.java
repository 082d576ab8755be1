package dev.warptune.common.campaign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.json.Json;
import dev.warptune.common.workload.Kernel;
import dev.warptune.common.workload.Workload;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("NullAway.Init")
class CompilerChoiceTest {
    private static final String FILE = """
            name: k
            kernel: {source: k.cu, function: k}
            parameters: {P: [1]}
            launch: {block: 1, grid: 1}
            arguments: [{name: out, type: int32, length: 1, output: true}]
            """;

    @TempDir
    Path folder;

    /** A result's key is a hash of this text, so any change to it would orphan every stored result. */
    @ParameterizedTest
    @ValueSource(strings = {"", ", compiler: nvrtc"})
    void aKernelForNvrtcHasNoWordOfItsCompilerInItsKey(String choice) throws IOException {
        Kernel kernel =
                read(FILE.replace("function: k", "function: k" + choice)).kernel();

        assertThat(new String(Json.write(kernel), StandardCharsets.UTF_8))
                .isEqualTo(
                        "{\"source\":\"k.cu\",\"files\":{\"k.cu\":\"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855\"},"
                                + "\"include_folders\":[],\"function\":\"k\",\"options\":[]}");
    }

    @Test
    void aReferenceFollowsTheKernelsCompilerUnlessItNamesItsOwn() throws IOException {
        Workload both =
                read(FILE.replace("function: k", "function: k, compiler: nvcc") + "verify: {reference: {function: r}}");
        Workload alone = read(FILE + "verify: {reference: {function: r, compiler: nvcc}}");

        assertThat(Objects.requireNonNull(both.reference()).kernel().nvcc()).isTrue();
        assertThat(Json.read(Json.write(both), Workload.class)).isEqualTo(both);
        assertThat(alone.kernel().nvcc()).isFalse();
        assertThat(alone.extraToolchain().isPresent()).isTrue();
    }

    @Test
    void anUnknownCompilerAndOneForCAreRefused() {
        assertThatThrownBy(() -> read(FILE.replace("function: k", "function: k, compiler: nvc")))
                .hasMessageContainingAll("k.yaml:2", "nvcc");
        assertThatThrownBy(() -> read(FILE.replace("k.cu", "k.c, compiler: nvcc")))
                .hasMessageContainingAll("k.yaml:2", "CC");
    }

    private Workload read(String text) throws IOException {
        Files.writeString(folder.resolve("k.cu"), "");
        Files.writeString(folder.resolve("k.c"), "");
        return LocalCampaign.read(Files.writeString(folder.resolve("k.yaml"), text), List.of())
                .campaign()
                .instances()
                .get(0)
                .workload();
    }
}
