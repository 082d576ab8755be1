package dev.warptune.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tutorial's answers, as {@code explain} gives them from the recordings in configs/recorded. */
class RecordedAnswersTest {
    private static final Path RECORDED = Path.of(System.getProperty("warptune.root"), "configs", "recorded");

    @TempDir
    Path data;

    private void load(String campaign, String gpu) throws Exception {
        Typed.run("import", RECORDED.resolve(campaign + "-" + gpu + ".json.gz"), "--data", data);
    }

    private Typed explain(String words) throws Exception {
        return Typed.run(Stream.concat(Stream.of("explain", "--data", data.toString()), Stream.of(words.split(" ")))
                .toArray());
    }

    private static JsonNode largest(JsonNode array, String key) {
        return StreamSupport.stream(array.spliterator(), false)
                .max(Comparator.comparingDouble(item -> item.required(key).asDouble()))
                .orElseThrow();
    }

    private static int[] registers(Typed explained) throws IOException {
        return explained.json().required("compared").findValues("registers").stream()
                .mapToInt(JsonNode::asInt)
                .toArray();
    }

    /** One kind's count in the first variant compared, or in the second. */
    private static int count(JsonNode explained, int side, String kind) {
        String role =
                explained.required("compared").required(side).required("role").asText();
        return explained.required("instructions").required(role).required(kind).asInt();
    }

    @ParameterizedTest
    @ValueSource(strings = {"H100", "H200"})
    void checksAndUnrollingChangeRegisters(String gpu) throws Exception {
        load("momentum", gpu);
        String row = "MAPPING=row,LITERALS=double,THREADS=512,";

        assertThat(explain("momentum").json().required("parameters"))
                .filteredOn(parameter -> parameter.required("changes_registers").asBoolean())
                .extracting(parameter -> parameter.required("parameter").asText())
                .contains("CHECKS", "UNROLL")
                .doesNotContain("THREADS");
        assertThat(explain("momentum").json().required("interactions"))
                .extracting(pair -> pair.required("first").asText() + " "
                        + pair.required("second").asText())
                .contains("MAPPING THREADS");
        assertThat(registers(explain("momentum baseline " + row + "CHECKS=1,UNROLL=16")))
                .containsExactly(34, 32);
        assertThat(registers(explain("momentum baseline " + row + "CHECKS=0,UNROLL=1")))
                .containsExactly(34, 20);
    }

    @ParameterizedTest
    @ValueSource(strings = {"H100", "H200"})
    void placementDominatesDivergentLookupsAndConstantIsSlowest(String gpu) throws Exception {
        load("lookup-divergence", gpu);

        JsonNode explained =
                explain("lookup-divergence --size divergence=64,reuse=16").json();
        JsonNode dominant = largest(explained.required("parameters"), "share");
        assertThat(dominant.required("parameter").asText()).isEqualTo("PLACEMENT");
        assertThat(dominant.required("share").asDouble()).isGreaterThan(0.9);
        assertThat(largest(dominant.required("values"), "factor")
                        .required("value")
                        .asText())
                .isEqualTo("constant");
    }

    @ParameterizedTest
    @ValueSource(strings = {"H100", "H200"})
    void theHistogramNeedsABlockThatIsAPowerOfTwo(String gpu) throws Exception {
        load("histogram", gpu);

        assertThat(explain("histogram").warnings())
                .anyMatch(warning -> warning.startsWith("every BLOCK that is not a power of two fails"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"H100", "H200"})
    void float4LoadsAre128BitsWideExceptInADebugBuild(String gpu) throws Exception {
        load("vector-add", gpu);
        load("vector-add-debug", gpu);
        // --diff makes a missing nvdisasm an error, on which Typed skips the test.
        String pair = " --size n=2**26+3 VEC=1,BLOCK=256 VEC=4,BLOCK=256 --diff";

        JsonNode optimised = explain("vector-add" + pair).json();
        assertThat(count(optimised, 0, "global_loads_128_bit")).isZero();
        assertThat(count(optimised, 1, "global_loads_128_bit")).isEqualTo(2);
        JsonNode debug = explain("vector-add-debug" + pair).json();
        assertThat(count(debug, 1, "global_loads_128_bit") + count(debug, 1, "generic_loads_128_bit"))
                .isZero();
        assertThat(count(debug, 1, "global_loads_32_bit") + count(debug, 1, "generic_loads_32_bit"))
                .isGreaterThanOrEqualTo(8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"H100", "H200"})
    void onlyALiteralModulusOfAnUnsignedIndexCompilesToTheMask(String gpu) throws Exception {
        load("modulus", gpu);

        assertThat(identical("MODULUS=literal,INDEX=unsigned")).isTrue();
        assertThat(identical("MODULUS=literal,INDEX=int")).isFalse();
        assertThat(identical("MODULUS=runtime,INDEX=unsigned")).isFalse();
    }

    private boolean identical(String rest) throws Exception {
        return explain("modulus --size steps=256 OPERATOR=remainder," + rest + " OPERATOR=mask," + rest)
                .json()
                .required("identical_code")
                .asBoolean();
    }
}
