package dev.warptune.common.recording;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.problem.Problem;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultsFileTest {
    private static final String OPEN_CACHE = """
            {"device_name": "Gé", "tune_params_keys": ["A", "B"], "cache": {
            "1,x": {"A": 1, "B": "é", "time": 1.5e-1, "times": [NaN, -Infinity, 0.1], "ok": true},
            "2,x": {"A": 2, "B": "\\u00e9}", "time": "RuntimeFailedConfig", "none": null},
            "3,x": {"A": 3, "B": "x", "time": 12, "nested": {"a": {}}},""";

    private static ResultsFile open(byte[] content) {
        return new ResultsFile(() -> new ByteArrayInputStream(content), "f");
    }

    private static List<String> read(byte[] content) {
        List<String> entries = new ArrayList<>();
        open(content)
                .forEach((config, outcome) -> entries.add(config + " "
                        + (outcome instanceof Outcome.Passed passed
                                ? passed.samplesUs().get(0)
                                : outcome.status())));
        return entries;
    }

    private static List<String> read(String json) {
        return read(json.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
    }

    private static byte[] gzipped(byte[] plain) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(plain);
        }
        return packed.toByteArray();
    }

    @Test
    void commentsAndTimesInQuotesChangeNothing() {
        assertThat(read("// by hand\n{'tune_params_keys': ['A'], 'cache': {'1': {'A': 1, 'time': ' 1.5e-1'}}}"))
                .containsExactly("A=1 150.0");
        assertThat(
                        read(
                                "{'results': [{'configuration': {'A': 1}, 'invalidity': 'Correct ', 'measurements': [{'name': 'time', 'value': '2', 'unit': 'ms'}]}]}"))
                .containsExactly("A=1 2000.0");
    }

    private static byte[] cacheOfSize(String n) {
        return ("{'tune_params_keys': ['A'], 'warptune': {'size': {'n': " + n
                        + "}}, 'cache': {'1': {'A': 1, 'time': 1}}}")
                .replace('\'', '"')
                .getBytes(StandardCharsets.UTF_8);
    }

    @ParameterizedTest
    @CsvSource({"12,n=12", "12.0,n=12", "\"12\",n=12", "0.5,n=0.5"})
    void aSizeIsTheSameHoweverAScriptRewroteIt(String written, String size) {
        assertThat(open(cacheOfSize(written)).heading().size()).hasToString(size);
    }

    @ParameterizedTest
    @CsvSource({"\"n/a\"", "null", "NaN", "true"})
    void aSizeThatIsNoNumberIsBadInput(String written) {
        assertThatThrownBy(() -> open(cacheOfSize(written)))
                .isInstanceOf(Problem.class)
                .hasMessage("f: its size n is not a number");
    }

    @Test
    void nestingPastTheLimitIsRefusedWithoutNamingTheParsersSettings() {
        assertThatThrownBy(() -> open(cacheOfSize("[".repeat(1001) + "]".repeat(1001))))
                .hasMessageContaining("(1000)")
                .hasMessageNotContaining("StreamReadConstraints");
    }

    @Test
    void aCacheCutAtAnyByteGivesItsWholeEntries() throws IOException {
        byte[] whole = OPEN_CACHE.getBytes(StandardCharsets.UTF_8);
        String bytes = new String(whole, StandardCharsets.ISO_8859_1);
        List<String> all = List.of("A=1,B=é 150.0", "A=2,B=é} launch_error", "A=3,B=x 12000.0");
        for (int length = 0; length <= whole.length; length++) {
            int cut = length;
            int entries = (int) Stream.of("true}", "null}", "{}}}")
                    .filter(end -> bytes.indexOf(end) + end.length() <= cut)
                    .count();
            for (byte[] content : List.of(Arrays.copyOf(whole, cut), gzipped(Arrays.copyOf(whole, cut)))) {
                if (entries == 0) {
                    assertThatThrownBy(() -> open(content)).isInstanceOf(Problem.class);
                } else {
                    assertThat(read(content)).isEqualTo(all.subList(0, entries));
                    assertThat(open(content).interrupted()).isTrue();
                }
            }
        }
        byte[] packed = gzipped(whole);
        assertThat(read(Arrays.copyOf(packed, packed.length - 16))).isEqualTo(all.subList(0, 2));
        assertThat(open((OPEN_CACHE + "}\n}").getBytes(StandardCharsets.UTF_8)).interrupted())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'time': 'InvalidConfig'|launch_error
            'time': 1E+20|launch_error
            'time': 100000000000000000000|launch_error
            'time': 1.7976931348623157e308|launch_error
            'time': NaN|launch_error
            'time': Infinity|launch_error
            'time': null|launch_error
            'time': 0|launch_error
            '__error__': 'CompilationFailedConfig'|compile_error
            'time': 1.0, '__error__': 'RuntimeFailedConfig'|launch_error
            'GFLOP/s': 'CompilationFailedConfig'|compile_error
            'time': 0.0003|0.3
            """)
    void aFailureIsKnownInEachSpellingAndKeysMayBeSorted(String fields, String outcome) {
        assertThat(read("\uFEFF{'cache': {'1': {'A': 1, " + fields + "}}, 'tune_params_keys': ['A']}"))
                .containsExactly("A=1 " + outcome);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'measurements': [{'name': 'time', 'value': 2, 'unit': ''}]|miliseconds|2000.0
            'measurements': [{'name': 'time', 'value': 2, 'unit': ''}]|Seconds|2000000.0
            'measurements': [{'name': 'x', 'value': 9}, {'name': 'TotalDuration', 'value': 2, 'unit': 'Nanoseconds'}]|ms|0.002
            'times': {'runtimes': [1, 2]}|microseconds|1.5
            'invalidity': 'correct', 'correctness': 0, 'times': {'runtimes': [1]}|ms|wrong_result
            'invalidity': 'correctness', 'times': {'runtimes': [1]}|ms|wrong_result
            'invalidity': 'timeout', 'correctness': 1, 'times': {'runtimes': [1]}|ms|timed_out
            'invalidity': 'compile'|ms|compile_error
            'invalidity': 'correct', 'measurements': [{'name': 'time', 'value': 1e20}]|ms|launch_error
            """)
    void t4TakesTheUnitOfTheMeasurementOrElseOfMetadataThatComesLast(String fields, String unit, String outcome) {
        assertThat(read("{'results': [{'configuration': {'A': 1}, " + fields + "}], 'metadata': {'timeunit': '" + unit
                        + "'}}"))
                .containsExactly("A=1 " + outcome);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'results': [{'configuration': {'A': 1}, 'times': {'runtimes': [1]}}]}|f:1: this time has no unit
            {'results': [{'configuration': {'A': 1}, 'invalidity': 'odd'}]}|'odd' is none of
            {'results': [{'configuration': {'A': 1}}, {'configuration': {'A': 1, 'B': 1}}]}|other parameters
            {'results': [{'configuration': {'A': 1}},|ends too soon
            {'results': [3]}|an entry is an object, not 3
            {'results': []}|holds no results
            {'tune_params_keys': ['A'], 'cache': {'1': {'A': 1 'time': 1}, '2': {'A': 2}}}|expecting comma
            {'tune_params_keys': ['A'], 'cache': {'1': {'A': 1}}} {}|goes on after its end
            {'cache': {'1': {'A': 1}}}|no tune_params_keys
            {'General': {}}|nor a Kernel Tuner cache
            """)
    void aDamagedOrAmbiguousFileIsRefusedWithItsCause(String json, String cause) {
        assertThatThrownBy(() -> read(json)).isInstanceOf(Problem.class).hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource({
        "NVIDIA A100-SXM4-80GB,sm_80",
        "NVIDIA RTX A1000,sm_86",
        "NVIDIA A10,sm_86",
        "Tesla T4,sm_75",
        "Quadro RTX 4000,sm_75",
        "NVIDIA RTX 2000 Ada Generation,sm_89",
        "NVIDIA GeForce RTX 2080 Ti,sm_75",
        "RTX_3090,sm_86",
        "NVIDIA GH200 480GB,sm_90",
        "NVIDIA RTX PRO 6000 Blackwell Server Edition,sm_120",
        "GeForce GTX TITAN X,sm_52",
        "TITAN X (Pascal),sm_61",
        "AMD Instinct MI250X,gfx90a",
        "AMD Instinct MI100,gfx908",
        "AMD Radeon PRO W6600,gfx1032",
        "AMD Radeon PRO W7800,gfx1100",
        "gfx90a:sramecc+:xnack-,gfx90a",
        "Apple M2,unknown"
    })
    void aKnownDeviceHasItsArchitecture(String device, String arch) {
        assertThat(Architectures.of(device)).isEqualTo(arch);
    }
}
