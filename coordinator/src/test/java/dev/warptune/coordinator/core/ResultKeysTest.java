package dev.warptune.coordinator.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.campaign.Instance;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.content.Hash;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.coordinator.core.tune.ResultKeys;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The expected keys are those that store format 1 holds. If one changes, users lose their stored results. */
class ResultKeysTest {
    private static final DeviceKind GPU =
            new DeviceKind(DeviceKind.Backend.CUDA, "NVIDIA H200", "sm_90", "580.65", "NVRTC 13.0", List.of());

    @TempDir
    Path folder;

    @Test
    void aCudaCampaignKeepsItsKey() throws Exception {
        assertThat(key(GPU, """
                kernel: {source: k.cu, function: k<VEC>, options: [--use_fast_math, -Iinclude]}
                sizes: {n: 1e6, share: 0.25}
                parameters: {VEC: [4], LOAD: [streaming], FAST: [true], SCALE: [1e-3]}
                launch: {block: [32, 4], grid: "ceil_div(n, 128)", shared_bytes: 1024}
                arguments:
                  - {name: y, type: bfloat16, length: n, fill: zeros, output: true}
                  - {name: x, type: float32, length: n, min: -1.5, max: 1e10}
                  - {name: order, type: int32, length: 100, min: 0, max: 1000, sorted: true, unique: true}
                  - {name: eps, type: float32, value: 1e-7}
                  - {name: count, type: int64, value: n}
                constants:
                  - {name: table, type: uint8, length: 16, fill: index}
                """)).isEqualTo("5fd97d4f71ff29b88e92e19ee83123d98d62f142ed314113bceae690951cc618");
    }

    @Test
    void anNvccCampaignWithEveryLaunchAttributeKeepsItsKey() throws Exception {
        assertThat(key(GPU.withToolchain("nvcc 13.0"), """
                kernel: {source: k.cu, function: k, compiler: nvcc}
                sizes: {n: 4096}
                parameters: {BLOCK: [128]}
                launch: {block: BLOCK, grid: sm_count * blocks_per_sm, cluster: 2, cooperative: true, carveout: 50}
                arguments:
                  - {name: sums, type: float64, length: sm_count, output_length: 1, atol: 1e-5}
                  - {name: work, type: float16, length: BLOCK, scratch: true, fill: 1}
                verify:
                  reference: {function: plain, launch: {block: 1, grid: 1}}
                timing: {cache: warm}
                objective: energy
                """))
                .isEqualTo("3afc6cd0830a7dc7eee9cf27b79458c4649682f04c4e9b137f498c5be3a64fd3");
    }

    @Test
    void aCampaignInCWithAStructAndFilesKeepsItsKey() throws Exception {
        byte[] header =
                "{'descr': '<i4', 'fortran_order': False, 'shape': (2,), }\n".getBytes(StandardCharsets.US_ASCII);
        ByteBuffer npy = ByteBuffer.allocate(10 + header.length + 8);
        npy.put(new byte[] {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, (byte) header.length, 0})
                .put(header)
                .putLong(7);
        Files.write(folder.resolve("two.npy"), npy.array());
        DeviceKind cpu = new DeviceKind(DeviceKind.Backend.CPU, "Xeon® 6", "x86_64", "Linux", "gcc 12.2", List.of("P"));

        assertThat(key(cpu, """
                kernel: {source: k.c, function: k}
                parameters: {P: [1]}
                arguments:
                  - name: task
                    type: struct Task
                    fields:
                      - {name: out, type: int32, expected: two.npy}
                      - {name: weight, type: float64, value: 0.5}
                  - {name: in, type: int32, file: two.npy}
                """)).isEqualTo("624603b79b72fcbbe3b19b36ff2c06c810c5da04341f573f66758fa064c248f3");
    }

    @Test
    void aFinalRoundKeepsItsKeys() {
        List<Hash> entrants = List.of(new Hash("a".repeat(64)), new Hash("b".repeat(64)));

        assertThat(ResultKeys.finalist(ResultKeys.finalRound(entrants, false), entrants.get(1))
                        .hex())
                .isEqualTo("5bb3b833e819f948a2f4e9f8521370e3b900a6ac08fd1c08baaa7724b92221a9");
        assertThat(ResultKeys.finalist(ResultKeys.finalRound(entrants, true), entrants.get(0))
                        .hex())
                .isEqualTo("8591747d4490a573eb609ec6f6b5faa81be47d1163f9fb36c71766fadbc19e1e");
    }

    private String key(DeviceKind kind, String text) throws IOException, UnlaunchableException {
        Files.createDirectories(folder.resolve("include"));
        Files.writeString(folder.resolve("include/a.h"), "#define A 1\n");
        Files.writeString(folder.resolve("k.cu"), "#include \"a.h\"\n");
        Files.writeString(folder.resolve("k.c"), "void k(void) {}\n");
        Campaign campaign = LocalCampaign.read(
                        Files.writeString(folder.resolve("k.yaml"), "name: k\n" + text), List.of())
                .campaign();
        Instance instance = campaign.instances().get(0);
        return ResultKeys.variant(ResultKeys.target(kind, instance.size(), instance.workload()), instance.variant(0))
                .hex();
    }
}
