package dev.warptune.coordinator.query;

import static dev.warptune.coordinator.query.Shelf.FAILS;
import static dev.warptune.coordinator.query.Shelf.NEVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BestTest {
    private final Shelf shelf;

    BestTest(@TempDir Path folder) {
        shelf = new Shelf(folder);
    }

    @AfterEach
    void close() {
        shelf.close();
    }

    @ParameterizedTest
    @CsvSource({
        "      , A100,             n=1024,  exact,        A100,   n=1024",
        "8.0   ,     ,             n=2**12, exact,        A100,   n=4096",
        "sm_80 ,     ,             n=2047,  nearest_size, A100,   n=1024",
        "sm_80 ,     ,             n=2048,  nearest_size, A100,   n=4096",
        "      , a100,             n=0,     nearest_size, A100,   n=1024",
        "      , A100,             n=65536, nearest_size, A100,   n=4096",
        "      , NVIDIA H100 PCIe, n=65536, same_arch,    H200,   n=65536",
        "sm_90a, Prototype,        n=5,     same_arch,    H200,   n=65536",
        "      , A10,              n=1024,  same_arch,    A4000,  n=1024",
        "sm_89 ,     ,             n=1024,  nearest_arch, A4000,  n=1024",
        "sm_75 ,     ,             n=4000,  nearest_arch, A100,   n=4096",
        "      , B200,             n=1,     nearest_arch, H200,   n=65536",
        "gfx942,     ,             n=1024,  nearest_arch, MI250X, n=1024"
    })
    void fallsBackToTheNearestSizeThenTheSameArchitectureThenTheNearest(
            @Nullable String arch, @Nullable String device, String size, String match, String from, String at) {
        Stream.of(
                        "A100 sm_80 n=1024",
                        "A100 sm_80 n=4096",
                        "A4000 sm_86 n=1024",
                        "H200 sm_90 n=65536",
                        "MI250X gfx90a n=1024")
                .forEach(place -> shelf.add(place, 1));

        Best best = shelf.best(arch, device, size);

        assertThat(List.of(best.match(), best.device(), best.size().toString())).containsExactly(match, from, at);
        assertThat(best.fallback() == null).isEqualTo(match.equals("exact"));
        if (!match.equals("exact")) {
            assertThatThrownBy(() -> shelf.queries.best("kernel", Shelf.select(arch, device, size), true))
                    .hasMessageContaining("no result that matches");
        }
    }

    @Test
    void neitherAnotherMakerNorACpuNorAMisspeltSizeIsAFallback() {
        shelf.add("MI250X gfx90a rows=8", 1);
        shelf.add("EPYC x86_64 rows=8", 1);

        assertThatThrownBy(() -> shelf.best("sm_90", null)).hasMessageContainingAll("stands in for sm_90", "MI250X");
        assertThatThrownBy(() -> shelf.best("H100", null)).hasMessageContainingAll("'H100' is not", "--device");
        assertThatThrownBy(() -> shelf.best(null, "Prototype")).hasMessageContaining("--arch");
        assertThatThrownBy(() -> shelf.best("gfx90a", null, "row=8")).hasMessageContaining("no size 'row'");
    }

    @Test
    void severalSizesAreNearByTheProductOfTheirRatiosAndOneLeftOpenIsAskedFor() {
        Stream.of("m=100,n=100", "m=100,n=1000", "m=400,n=300").forEach(size -> shelf.add("A100 sm_80 " + size, 1));

        assertThat(shelf.best(null, null, "m=250", "n=200").size()).hasToString("m=400,n=300");
        assertThat(shelf.best(null, null, "n=2000").size()).hasToString("m=100,n=1000");
        assertThatThrownBy(() -> shelf.best(null, null, "m=90"))
                .hasMessageContainingAll("--size", "m=100,n=100", "m=100,n=1000");
    }

    @Test
    void anArchitectureGetsTheLeastWorstSlowdownOfWhatPassesOnAllItsDevices() {
        shelf.add("H100 sm_90", 100, 150, 110, 101, 102);
        shelf.add("H200 sm_90", 90, 50, 60, FAILS, NEVER);
        shelf.add("A100 sm_80", 1, 2, 3, 4, 5);

        Best best = shelf.best("sm_90", null);

        assertThat(best.config()).hasToString("P=2");
        assertThat(best.worstSlowdown()).isEqualTo(1.2);
        assertThat(List.of(best.device(), best.timeUs())).containsExactly("H200", 60.0);
        assertThat(best.confirmed()).isFalse();
        assertThat(best.warnings()).anyMatch(warning -> warning.contains("only screened on H100"));
        assertThat(shelf.queries.choices("kernel", Shelf.select(null, null)))
                .extracting(choice -> choice.arch() + " " + choice.config())
                .containsExactly("sm_80 P=0", "sm_90 P=2");
        assertThatThrownBy(() -> shelf.best(null, null)).hasMessageContainingAll("several results", "--all");
    }

    @Test
    void devicesWithNoConfigInCommonGetOneThatFailedOnNeitherAndAWarning() {
        shelf.add("H100 sm_90", 100, NEVER, FAILS);
        shelf.add("H200 sm_90", FAILS, 70, 50);

        assertThat(shelf.best("sm_90", null).config()).hasToString("P=1");
        assertThat(shelf.best("sm_90", null).warnings())
                .anyMatch(warning -> warning.contains("never measured on H100"));

        shelf.add("H100 sm_90", 100, FAILS, FAILS);
        assertThatThrownBy(() -> shelf.best("sm_90", null)).hasMessageContaining("fails on one of these");
    }

    @Test
    void aDeviceWhereNothingPassesDoesNotGetAnothersConfig() {
        shelf.add("H100 sm_90 n=1", FAILS);
        shelf.add("H200 sm_90 n=1", 5);

        assertThatThrownBy(() -> shelf.best(null, "H100", "n=2"))
                .hasMessageContaining("no variant of kernel has passed");
        assertThat(shelf.best("sm_90", null).warnings()).contains("no variant has passed on H100, so it is left out");
    }

    @Test
    void anAnswerForAllNamesWhereNothingPassed() {
        shelf.add("A100 sm_80 n=1", FAILS);
        shelf.add("A100 sm_80 n=2", FAILS);
        shelf.add("H100 sm_90 n=1", 5);

        assertThat(shelf.queries
                        .choices("kernel", Shelf.select(null, null, "n=1"))
                        .get(0)
                        .warnings())
                .satisfiesExactly(
                        first -> assertThat(first).contains("no variant has passed on A100 (sm_80) n=1"),
                        second -> assertThat(second).isEqualTo("P=0 is wrong at n=2, so use it only at n=1"));
        assertThatThrownBy(() -> shelf.best("sm_80", null)).hasMessageContaining("no variant of kernel has passed");
    }

    @Test
    void importsAnswerWhereNothingWasMeasuredAndNeverShareARankingWithWhatWas() {
        shelf.add("H100 sm_90", 100, 101);
        shelf.imported = true;
        shelf.add("H200 sm_90", 500, 50);
        shelf.add("A100 sm_80", 500, 50);

        assertThat(shelf.best("sm_90", null).config()).hasToString("P=0");
        assertThat(shelf.best("sm_80", null).importedFrom()).isEqualTo("file");
        assertThat(shelf.compare(5).devices()).hasSize(1);
        assertThat(shelf.compare(5).warnings()).anyMatch(warning -> warning.contains("--origin imported"));
        assertThat(shelf.queries
                        .compare(
                                "kernel",
                                new Comparison.Question(Shelf.select(null, null), 5, Comparison.Source.IMPORTED))
                        .devices())
                .extracting(Comparison.Device::device)
                .containsExactly("A100", "H200");
    }

    @Test
    void anOlderSourceIsNamedAndNeverAnswers() {
        String older = shelf.add("A100 sm_80", 1, 2);
        shelf.add("H100 sm_90", 1, 2);
        shelf.source = "second";
        shelf.add("H100 sm_90", 2, 1);

        assertThat(shelf.best("sm_80", null).config()).hasToString("P=1");
        assertThat(shelf.best("sm_80", null).warnings())
                .singleElement()
                .asString()
                .contains("older source", "A100", older);
        assertThat(shelf.best("sm_90", null).warnings()).isEmpty();
        assertThat(shelf.queries
                        .choices("kernel", Shelf.select(null, null))
                        .get(0)
                        .warnings())
                .singleElement()
                .asString()
                .contains("older source", "A100", older);
        assertThat(shelf.queries.best(older, Shelf.select(null, null)).config()).hasToString("P=0");
        assertThat(shelf.queries.holdings(null))
                .extracting(holding -> holding.device() + " " + holding.latestSource())
                .containsExactly("H100 true", "A100 false");
    }
}
