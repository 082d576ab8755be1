package dev.warptune.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatObject;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warptune.common.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds {@code best} and {@code compare} to plain loops over the raw Kernel Tuner caches, which share no code with them. */
class PublicRecordingsTest {
    private static final Path RECORDINGS = Path.of(System.getProperty("warptune.root"), "../shared/data/recordings");

    @TempDir
    Path data;

    /** Microseconds by config, of the variants that passed. */
    private record Raw(String device, Map<JsonNode, Double> times, JsonNode best) {
        static Raw read(String kernel, String device) throws IOException {
            try (InputStream json = new GZIPInputStream(Files.newInputStream(file(kernel, device)))) {
                JsonNode root = Json.mapper().readTree(json);
                List<String> parameters = root.get("tune_params_keys")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList();
                Map<JsonNode, Double> times = new HashMap<>();
                for (JsonNode entry : root.get("cache")) {
                    if (entry.path("time").isNumber() && entry.get("time").asDouble() < 1e19) {
                        double timeUs = 1000 * entry.get("time").asDouble();
                        times.put(((ObjectNode) entry).retain(parameters), timeUs);
                    }
                }
                return new Raw(
                        device,
                        times,
                        Collections.min(times.entrySet(), Map.Entry.comparingByValue())
                                .getKey());
            }
        }

        double time(JsonNode config) {
            return times.getOrDefault(config, Double.POSITIVE_INFINITY);
        }

        double slowdown(JsonNode config) {
            return time(config) / time(best);
        }
    }

    private static Path file(String kernel, String device) {
        return RECORDINGS.resolve(kernel + "-" + device + ".json.gz");
    }

    @Test
    void convolutionOnFourGpus() throws Exception {
        List<Raw> gpus = check("convolution", "A100", "A4000", "A6000", "MI250X");
        List<Raw> sm86 = gpus.subList(1, 3);

        for (Map.Entry<String, String> asked : Map.of(
                        "--arch=sm_86", "exact", "--device=RTX 3090", "same_arch", "--arch=sm_90", "nearest_arch")
                .entrySet()) {
            JsonNode best = ask("best", "convolution", asked.getKey());
            assertThatObject(best.get("config")).isEqualTo(portable(sm86));
            assertThat(best.get("worst_slowdown").asDouble()).isCloseTo(worst(sm86, portable(sm86)), within(1e-9));
            assertThat(best.get("match").asText()).isEqualTo(asked.getValue());
        }
    }

    @Test
    @Tag("long")
    void gemmAndDedispersionOnTwoGpusEach() throws Exception {
        check("gemm", "RTX2080Ti", "RTX3090");
        check("dedispersion", "A100", "MI250X");
    }

    /** @param devices in alphabetical order */
    private List<Raw> check(String kernel, String... devices) throws Exception {
        assumeTrue(Files.isDirectory(RECORDINGS), "the public recordings are not in " + RECORDINGS);
        List<Raw> gpus = new ArrayList<>();
        for (String device : devices) {
            ask("import", file(kernel, device), "--name", kernel, "--device", device);
            gpus.add(Raw.read(kernel, device));
        }
        JsonNode comparison = ask("compare", kernel);
        for (int row = 0; row < gpus.size(); row++) {
            Raw gpu = gpus.get(row);
            for (JsonNode best :
                    List.of(ask("best", kernel, "--device", gpu.device), comparison.at("/devices/" + row + "/best"))) {
                assertThatObject(best.get("config")).isEqualTo(gpu.best);
                assertThat(best.get("time_us").asDouble()).isCloseTo(gpu.time(gpu.best), within(1e-6));
            }
            for (int column = 0; column < gpus.size(); column++) {
                assertThat(comparison.at("/transfer/" + row + "/" + column).asDouble(Double.POSITIVE_INFINITY))
                        .isCloseTo(gpus.get(column).slowdown(gpu.best), within(1e-9));
            }
        }
        assertThatObject(comparison.at("/portable/config")).isEqualTo(portable(gpus));
        assertThat(comparison.at("/portable/worst_slowdown").asDouble())
                .isCloseTo(worst(gpus, portable(gpus)), within(1e-9));
        for (int percent : new int[] {0, 5, 10, 25, 100}) {
            List<JsonNode> cover =
                    ask("compare", kernel, "--within", percent).get("cover").findValues("config");
            assertThat(cover).hasSize(fewest(gpus, 1 + percent / 100.0));
            assertThat(gpus)
                    .allMatch(gpu -> cover.stream().anyMatch(config -> gpu.slowdown(config) <= 1 + percent / 100.0));
        }
        return gpus;
    }

    private JsonNode ask(Object... words) throws Exception {
        return Typed.run(Stream.concat(Arrays.stream(words), Stream.of("--data", data))
                        .toArray())
                .json();
    }

    private static double worst(List<Raw> gpus, JsonNode config) {
        return gpus.stream().mapToDouble(gpu -> gpu.slowdown(config)).max().orElseThrow();
    }

    private static JsonNode portable(List<Raw> gpus) {
        return Collections.min(gpus.get(0).times.keySet(), Comparator.comparingDouble(config -> worst(gpus, config)));
    }

    /** Grows the sets of devices that one config can serve, then two, and so on, until one holds them all. */
    private static int fewest(List<Raw> gpus, double limit) {
        Set<Integer> served = gpus.stream()
                .flatMap(gpu -> gpu.times.keySet().stream().filter(config -> gpu.slowdown(config) <= limit))
                .map(config -> IntStream.range(0, gpus.size())
                        .filter(i -> gpus.get(i).slowdown(config) <= limit)
                        .map(i -> 1 << i)
                        .sum())
                .collect(Collectors.toSet());
        int configs = 1;
        for (Set<Integer> reached = served; !reached.contains((1 << gpus.size()) - 1); configs++) {
            reached = reached.stream()
                    .flatMap(some -> served.stream().map(more -> some | more))
                    .collect(Collectors.toSet());
        }
        return configs;
    }
}
