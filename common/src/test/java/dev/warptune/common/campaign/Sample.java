package dev.warptune.common.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.campaign.files.FileTree;
import dev.warptune.common.json.Json;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A valid campaign in a folder, for tests to change one thing in. */
record Sample(Path folder, String text) {
    static final String LOOKUP = """
            name: lookup
            kernel:
              source: lookup.cu
              function: lookup<VEC>
              options: [--use_fast_math]
            sizes:
              n: 4096
            parameters:
              BLOCK: range(32, 1025, 32)
              VEC: [1, 2, 4]
              UNROLL: [1, 2, 4, 8]
              PLACEMENT: [constant, shared, l1]
            constraints:
              - n % VEC == 0
              - BLOCK * UNROLL <= 4096
            launch:
              block: BLOCK
              grid: ceil_div(n, BLOCK * VEC * UNROLL)
              shared_bytes: 0
            arguments:
              - {name: out, type: uint32, length: n, fill: zeros, output: true}
              - {name: in, type: uint32, length: n}
              - {name: count, type: int32, value: n}
            constants:
              - {name: table, type: int8, length: 64, min: 0, max: 63}
            baseline: {BLOCK: 256, VEC: 1, UNROLL: 1, PLACEMENT: constant}
            verify: {rtol: 0, atol: 0}
            metrics:
              GB/s: 8 * n / time / 1e9
            search: {strategy: auto}
            limits: {compile: 120s, run: 10s}
            """;

    static Sample in(Path folder) {
        return new Sample(folder, LOOKUP).beside("lookup.cu", "// a kernel\n");
    }

    Sample with(String old, String replacement) {
        assertThat(text).contains(old);
        return new Sample(folder, text.replace(old, replacement));
    }

    Sample plus(String lines) {
        return new Sample(folder, text + lines + "\n");
    }

    Sample withoutBaseline() {
        return with("{BLOCK: 256, VEC: 1, UNROLL: 1, PLACEMENT: constant}", "");
    }

    Sample beside(String name, String content) {
        return beside(name, content.getBytes(StandardCharsets.UTF_8));
    }

    Sample beside(String name, byte[] content) {
        try {
            Path file = folder.resolve(name);
            Files.createDirectories(FileTree.folderOf(file));
            Files.write(file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    Path file() {
        return folder.resolve("c.yaml");
    }

    LocalCampaign local(String... sizes) {
        beside("c.yaml", text);
        return LocalCampaign.read(file(), List.of(sizes));
    }

    /** Also holds every campaign that a test reads to the rule that its submission alone rebuilds it. */
    Campaign read(String... sizes) {
        LocalCampaign local = local(sizes);
        Submission sent = Json.read(Json.write(local.campaign().submission()), Submission.class);
        assertThat(Campaign.of(sent, local.blobs()).instances().stream().map(Instance::workload))
                .containsExactlyElementsOf(local.campaign().instances().stream()
                        .map(Instance::workload)
                        .toList());
        return local.campaign();
    }

    Instance instance() {
        return read().instances().get(0);
    }

    Workload workload() {
        return instance().workload();
    }

    /** The message that reading gives, from the file's own name on. */
    String refusal(String... sizes) {
        try {
            local(sizes);
        } catch (Problem problem) {
            assertThat(problem.kind()).isEqualTo(Problem.Kind.BAD_INPUT);
            return problem.getMessage().replace(folder + "/", "");
        }
        throw new AssertionError("accepted:\n" + text);
    }
}
