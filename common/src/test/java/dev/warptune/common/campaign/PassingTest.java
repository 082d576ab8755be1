package dev.warptune.common.campaign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.content.Hash;
import dev.warptune.common.json.Json;
import dev.warptune.common.kafka.Wire;
import dev.warptune.common.message.Job;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.Fill;
import dev.warptune.common.workload.Launch;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.Struct;
import dev.warptune.common.workload.Variant;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Structs, scratch arrays, launch attributes and what is left to the device. */
@SuppressWarnings("NullAway.Init")
class PassingTest {
    private static final String COUNT = "{name: count, type: int32, value: n}";
    private static final String GRID = "grid: ceil_div(n, BLOCK * VEC * UNROLL)";
    private static final String SHARED = "shared_bytes: 0";

    @TempDir
    Path folder;

    /** The figures are those of offsetof, sizeof and alignof under nvcc. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: float3, value: [1, 2, 3]                                                      | [0, 4, 8]         | 12 | 4
            type: half2, value: [1, 2]                                                          | [0, 2]            | 4  | 4
            type: double4, value: [1, 2, 3, 4]                                                  | [0, 8, 16, 24]    | 32 | 16
            fields: [{name: a, type: int8, value: 1}, {name: b, type: int8, length: 2}]         | [0, 8]            | 16 | 8
            fields: [{name: a, type: int16, value: [1, 2, 3]}, {name: b, type: int2, value: [1, 2]}] | [0, 2, 4, 8, 12] | 16 | 8
            fields: [{name: a, fields: [{name: a, type: int32, value: 1}, {name: b, type: int8, value: 1}]}, {name: b, type: int8, value: 1}] | [0, 4, 8] | 12 | 4
            align: 16, fields: [{name: a, type: int32, value: 1}]                               | [0]               | 16 | 16
            fields: [{name: a, type: int8, value: 1}, {name: b, type: int64, value: 1, align: 1}] | [0, 1]          | 9  | 1
            """)
    void fieldsLieWhereACompilerPutsThem(String keys, String offsets, int bytes, int alignment) {
        Struct struct = sample().with(COUNT, "{name: s, " + keys + "}")
                .workload()
                .structs()
                .get(0);

        assertThat(struct.offsets()).hasToString(offsets);
        assertThat(List.of(struct.first(), struct.bytes(), struct.alignment())).containsExactly(2, bytes, alignment);
    }

    @Test
    void anArrayOfVectorsIsCountedInVectorsAndAFillMayBeANumber() {
        Argument.Array array =
                (Argument.Array) sample().with(COUNT, "{name: a, type: float4, length: n + 1, fill: 1 / n}")
                        .workload()
                        .arguments()
                        .get(2);

        assertThat(array.length()).isEqualTo(16_388);
        assertThat(array.fill())
                .isInstanceOfSatisfying(
                        Fill.Random.class,
                        fill -> assertThat(List.of(
                                        fill.min().doubleValue(), fill.max().doubleValue()))
                                .containsOnly(0.000244140625));
    }

    @Test
    void aDeviceSettlesTheGridAScalarAndAScratchLength() throws Exception {
        Instance instance = sample().with(GRID, "grid: [min(n // BLOCK, sm_count) * blocks_per_sm, VEC + 1]")
                .with(
                        COUNT,
                        COUNT + "\n  - {name: w, type: int8, length: sm_count * BLOCK, scratch: true}"
                                + "\n  - {name: each, type: int8, value: blocks_per_sm}")
                .instance();
        Variant sent = Json.read(Json.write(instance.baselineVariant()), Variant.class);
        List<Argument> arguments = instance.workload().arguments();

        Variant settled = new Residency(10, 3).settle(sent, arguments);

        assertThat(settled.launch())
                .isEqualTo(new Launch(new Launch.Extent(30, 2, 1), new Launch.Extent(256, 1, 1), 0));
        assertThat(settled.scalars()).map(BigDecimal::intValue).containsExactly(4096, 2560, 3);
        assertThatThrownBy(() -> new Residency(10, 300).settle(sent, arguments))
                .hasMessageStartingWith("each: 'blocks_per_sm' is 300, but int8 holds");
    }

    @Test
    void aCampaignsOwnSmCountIsASizeLikeAnyOther() {
        Launch launch = sample().with("n: 4096", "n: 4096\n  sm_count: 7")
                .with(GRID, "grid: sm_count")
                .instance()
                .baselineVariant()
                .launch();

        assertThat(launch).isEqualTo(new Launch(new Launch.Extent(7, 1, 1), new Launch.Extent(256, 1, 1), 0));
    }

    /** A result's key is a hash of this JSON. */
    @Test
    void aCampaignThatUsesNoneOfItKeepsItsKeysAndGoesToAnyWorker() throws IOException {
        Instance instance = sample().with(SHARED, "cluster: 1\n  cooperative: no\n  carveout: -1")
                .instance();

        assertThat(new String(Json.write(instance.baselineVariant()), StandardCharsets.UTF_8))
                .endsWith("\"launch\":{\"grid\":{\"x\":16,\"y\":1,\"z\":1},\"block\":{\"x\":256,\"y\":1,\"z\":1},"
                        + "\"shared_bytes\":0},\"scalars\":[4096]}");
        assertThat(Json.mapper().readTree(Json.write(instance.workload())).fieldNames())
                .toIterable()
                .containsExactly("language", "kernel", "arguments", "constants", "reference", "timing");
        assertThat(protocolOfJob(instance)).isEqualTo("1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shared_bytes: 0       | cluster: [2, 2]
            shared_bytes: 0       | cooperative: true
            shared_bytes: 0       | carveout: 0
            value: n}             | value: sm_count}
            type: int32, value: n | type: int32, length: BLOCK, scratch: true
            type: int32, value: n | fields: [{name: a, type: int32, value: n}]
            """)
    void eachIsPartOfTheKeyAndKeptFromWorkersThatWouldPassOverIt(String old, String replacement) throws IOException {
        Instance plain = sample().instance();
        Instance instance = sample().with(old, replacement).instance();

        assertThat(Hash.ofValues(instance.workload(), instance.baselineVariant()))
                .isNotEqualTo(Hash.ofValues(plain.workload(), plain.baselineVariant()));
        assertThat(protocolOfJob(instance)).isNotEqualTo("1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            block: BLOCK          | block: sm_count                    | sm_count is known only on the device
            shared_bytes: 0       | carveout: 101                      | must be a whole percentage
            type: int32, value: n | type: int32, length: BLOCK         | for working memory add 'scratch: true'
            type: int32, value: n | type: int32, length: sm_count      | depends on the device
            type: int32, value: n | type: int32, length: 4, scratch: true, output: true | give 'output_length'
            type: int32, value: n | type: int32, length: 4, output_length: 5 | is a whole number from 5 up
            type: int32, value: n | type: int32, length: 4, scratch: true, sorted: true | whose length may vary
            type: int32, value: n | type: int32, length: 4, fill: ones | did you mean the number 1?
            type: int32, value: n | type: int8, length: 4, fill: 300   | is 300, but int8 holds
            type: int32, value: n | type: int32, value: [1, 2]         | only a vector
            type: int32, value: n | type: int4, value: [1, 2]          | expected a list of 4 values but found 2
            type: int32, value: n | fields: []                         | give at least one field
            type: int32, value: n | length: 2, fields: [{name: a, type: int8, value: 1}] | 'fields' makes count a struct
            type: int32, value: n | fields: [{name: a, type: int8, value: 1, align: 3}]  | count.a.align: expected a power of two
            """)
    void aMistakeIsNamed(String old, String replacement, String words) {
        assertThat(sample().with(old, replacement).refusal()).contains(words);
    }

    @Test
    void aStructThatAliasesMultiplyIsRefused() {
        StringBuilder structs = new StringBuilder("{name: s0, fields: &f0 [{name: a, type: int8, value: 1}]}");
        for (int i = 1; i < 20; i++) {
            structs.append("\n  - {name: s%d, fields: &f%1$d [{name: a, fields: *f%2$d}, {name: b, fields: *f%2$d}]}"
                    .formatted(i, i - 1));
        }

        assertThat(sample().with(COUNT, structs.toString()).refusal()).contains("limit");
    }

    /** Also holds the job to coming back as it was sent. */
    private static String protocolOfJob(Instance instance) throws IOException {
        Job job = new Job(
                new Job.Id("c", 0, 0),
                Job.Purpose.SCREEN,
                instance.workload(),
                Limits.DEFAULT,
                List.of(new Job.Entry(0, instance.baselineVariant())),
                null,
                true,
                0);
        ProducerRecord<byte[], byte[]> sent = Wire.encode("jobs", job);
        ConsumerRecord<byte[], byte[]> received = new ConsumerRecord<>("jobs", 0, 0, new byte[0], sent.value());
        sent.headers().forEach(received.headers()::add);
        assertThat(Wire.decode(received, Job.class)).isEqualTo(job);
        return new String(sent.headers().lastHeader(Wire.VERSION_HEADER).value(), StandardCharsets.UTF_8);
    }

    private Sample sample() {
        return Sample.in(folder);
    }
}
