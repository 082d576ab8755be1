package dev.warptune.worker.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.warptune.common.campaign.Instance;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.content.Hash;
import dev.warptune.common.json.Json;
import dev.warptune.common.message.Job;
import dev.warptune.common.message.Measurement;
import dev.warptune.common.message.Report;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.sass.Disassembler;
import dev.warptune.common.workload.Limits;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.compile.Urgency;
import dev.warptune.worker.cuda.CudaBackend;
import dev.warptune.worker.source.BlobFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From source to SASS as a job takes it, with real NVRTC and nvdisasm and no GPU. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
@Timeout(120)
@Needs({Prerequisite.NVRTC, Prerequisite.NVDISASM})
class MachineCodeReporterTest {
    private static final String SOURCE = """
            __constant__ float table[64];
            __device__ float twice(const float *at) { return 2 * *at; }
            __global__ void k(float *out, const float *in, unsigned m) {
                unsigned i = threadIdx.x;
            #if HOW_remainder
                out[i] = in[i % 64];
            #elif HOW_mask
                out[i] = in[i & 63];
            #elif HOW_runtime
                out[i] = in[i % m];
            #elif HOW_vector
                ((float4 *)out)[i] = ((const float4 *)in)[i];
            #elif HOW_constant
                out[i] = table[i] * 0.9;
            #elif HOW_call
                out[i] = twice(in + i);
            #endif
            }
            """;

    private volatile Blobs blobs;
    private BlobFolder fetched;
    private CompilePool pool;
    private Disassembler disassembler;

    @TempDir
    Path folder;

    private record AnyGpu(int ordinal, String label, String model, String arch, String driver) implements Hardware {}

    @BeforeAll
    void start(@TempDir Path scratch) {
        fetched = new BlobFolder(content -> blobs.open(content), scratch);
        pool = new CompilePool(new CudaBackend().toolchains(), 1, fetched, scratch);
        disassembler = Disassembler.find(System.getenv());
    }

    @AfterAll
    void stop() {
        pool.close();
    }

    /** What a worker would report if every variant passed, in the order of the space. */
    private List<Measurement> reported(String arch, String options, String ways) throws Exception {
        Files.writeString(folder.resolve("k.cu"), SOURCE);
        Path file = Files.writeString(folder.resolve("k.yaml"), """
                name: k
                kernel: {source: k.cu, function: k, options: [%s]}
                parameters: {HOW: [%s]}
                launch: {block: 32, grid: 1}
                arguments:
                  - {name: out, type: float32, length: 128, output: true}
                  - {name: in, type: float32, length: 128}
                  - {name: m, type: uint32, value: 64}
                """.formatted(options, ways));
        LocalCampaign local = LocalCampaign.read(file, List.of());
        blobs = local.blobs();
        Instance instance = local.campaign().instances().get(0);
        List<Job.Entry> entries = new ArrayList<>();
        for (long index = 0; index < instance.space().count(); index++) {
            entries.add(new Job.Entry(index, instance.variant(index)));
        }
        Job job = new Job(
                new Job.Id("k", 0, 0), Job.Purpose.SCREEN, instance.workload(), Limits.DEFAULT, entries, null, true, 0);
        List<Measurement> reported = new ArrayList<>();
        ResultBatcher results = new ResultBatcher(
                job,
                report -> reported.addAll(
                        ((Report.Screened) Json.read(Json.write(report), Report.class)).measurements()));
        try (Pipeline pipeline = new Pipeline(job, Urgency.NOW, pool, new AnyGpu(0, "cuda:0", "any", arch, "any"))) {
            pipeline.plan(fetched, results);
            while (!pipeline.isEmpty()) {
                pipeline.take(Duration.ofMillis(20), results);
            }
        }
        entries.forEach(entry -> results.add(entry.index(), Outcome.Passed.timed(List.of(1.0))));
        results.send();
        return reported;
    }

    private Map<String, Integer> mix(Measurement measurement, String arch) throws Exception {
        return disassembler
                .list(Objects.requireNonNull(measurement.code()), arch)
                .mix();
    }

    private static @Nullable Hash hash(Measurement measurement) {
        return ((Outcome.Passed) measurement.outcome()).machineCode();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_80", "sm_90"})
    void eachDistinctKernelIsSentOnceAndShowsWhatItsSourceDoes(String arch) throws Exception {
        List<Measurement> all = reported(arch, "", "remainder, mask, runtime, vector, constant");

        assertThat(hash(all.get(1))).isNotNull().isEqualTo(hash(all.get(0))).isNotEqualTo(hash(all.get(2)));
        assertThat(all.get(1).code()).isNull();
        assertThat(mix(all.get(0), arch)).contains(entry("divisions", 0), entry("global_loads_32_bit", 1));
        assertThat(mix(all.get(2), arch)).contains(entry("divisions", 1));
        assertThat(mix(all.get(3), arch))
                .contains(entry("global_loads_128_bit", 1), entry("global_stores_128_bit", 1), entry("branches", 0));
        assertThat(mix(all.get(4), arch)).contains(entry("indexed_constant_reads", 1), entry("double_precision", 3));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_80", "sm_90"})
    void underDebugAKernelComesWithTheFunctionsThatItCalls(String arch) throws Exception {
        assertThat(mix(reported(arch, "-G", "call").get(0), arch))
                .contains(entry("calls", 1), entry("generic_loads_32_bit", 1));
    }
}
