package dev.warptune.worker.devices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Limits;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.cpu.CpuRunnerTest;
import dev.warptune.worker.cuda.CudaBackend;
import dev.warptune.worker.pipeline.Harness;
import dev.warptune.worker.source.BlobFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class DryCompileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int t[2]; void g(int* out, int n) {}        | COMPILE   | f.c has no function named f
            int t[2]; void f(int* out) {}               | ARGUMENTS | too many arguments
            int t[2]; void f(int* out, int* n) {}       | ARGUMENTS | argument 2
            void f(int* out, int n) {}                  | CONSTANTS | f.c has no global variable (not static) named t
            int t[1]; void f(int* out, int n) {}        | CONSTANTS | has 8 bytes, but the variable has only 4
            const int t[2] = {1}; void f(int* out, int n) {} | CONSTANTS | t is const
            """)
    void aCFunctionThatDoesNotFitTheCampaignSaysHow(String source, Outcome.Phase phase, String words)
            throws IOException {
        Sample sample = Sample.write(
                folder,
                "f.c",
                source,
                "function: f\nparameters: {P: [1]}\n" + CpuRunnerTest.ONE_OUTPUT
                        + "  - {name: n, type: int32, value: 1}\nconstants: [{name: t, type: int32, length: 2}]");

        Outcome.Failed failure = compile(sample, "").orElseThrow();

        assertThat(failure.phase()).isEqualTo(phase);
        assertThat(failure.message()).contains(words);
    }

    @Test
    void theCLookupCompiles() throws IOException {
        assertThat(compile(Sample.shipped("lookup/lookup-cpu.yaml"), "")).isEmpty();
    }

    @Test
    void aSourceSavedOnWindowsCompilesWithItsHeaderAndItsParameters() throws IOException {
        Files.writeString(folder.resolve("value.h"), "\uFEFF#define VALUE \\\r\n  P\r\n");
        Sample sample = Sample.write(
                folder,
                "f.c",
                "\uFEFF#include <stdlib.h>\r\n#include \"value.h\"\r\n_Static_assert(VALUE == 4 && div == 1, \"\");\r\nvoid f(int* out) {}",
                "function: f\nparameters: {P: [4], div: [1]}\n" + CpuRunnerTest.ONE_OUTPUT);

        assertThat(compile(sample, "")).isEmpty();
    }

    @Test
    @Needs(Prerequisite.NVRTC)
    void cudaCompilesForANamedArchitectureAndRefusesAnUnknownOne() throws Exception {
        List<Finding> findings = Diagnosis.run(Files.createTempDirectory(folder, "scratch"));
        assertThat(findings).allMatch(finding -> finding.ok() == finding.fix().isEmpty(), "has a fix if it needs one");

        Sample lookup = Sample.shipped("lookup/lookup.yaml");

        assertThat(compile(lookup, "sm_90a")).isEmpty();
        assertThatThrownBy(() -> compile(lookup, "hopper")).isInstanceOfSatisfying(Problem.class, problem -> {
            assertThat(problem.kind()).isEqualTo(Problem.Kind.BAD_INPUT);
            assertThat(problem).hasMessageContaining("\"hopper\"").hasMessageContaining("sm_90");
        });
        assertThatThrownBy(() -> compile(lookup, "sm_990a"))
                .hasMessageContainingAll("newer than the compiler", "a newer toolkit");
        assertThatThrownBy(() -> compile(lookup, "sm_35")).hasMessageContainingAll("has dropped", "an older toolkit");
        BlobFolder blobs = new BlobFolder(lookup.blobs(), folder);
        try (CompilePool pool = new CompilePool(new CudaBackend().toolchains(), 1, blobs, folder)) {
            assertThat(new Harness(new CudaBackend(), "sm_75", pool, blobs).image())
                    .startsWith(0x7f, 'E', 'L', 'F');
        }
    }

    private Optional<Outcome.Failed> compile(Sample sample, String arch) throws IOException {
        return DryCompile.compile(
                sample.workload(),
                sample.entries().get(0).variant(),
                Limits.DEFAULT,
                arch,
                sample.blobs(),
                Files.createTempDirectory(folder, "scratch"));
    }
}
