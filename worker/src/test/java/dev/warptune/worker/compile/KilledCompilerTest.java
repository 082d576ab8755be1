package dev.warptune.worker.compile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.outcome.Status;
import dev.warptune.common.workload.Workload;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.worker.devices.Backends;
import dev.warptune.worker.devices.Sample;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.BlobFolder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real compilers, whose processes are killed as the kernel does when memory runs out. */
@Timeout(180)
@Needs({Prerequisite.CC, Prerequisite.GXX, Prerequisite.NVRTC, Prerequisite.NVCC})
@Tag("slow")
class KilledCompilerTest {
    /** Long enough for each step of a compiler to be caught at it. */
    private static final String BODY = "out[0] = P;" + " out[1] = out[1] * out[2] + out[3] / out[1];".repeat(150);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "cc, cc1",
        "cc, cc",
        "cc, java",
        "nvrtc, java",
        "nvcc, nvcc",
        "nvcc, cc1plus",
        "nvcc, cicc",
        "nvcc, ptxas"
    })
    void aCompileWhoseProcessIsKilledTwiceIsDoneAgain(String compiler, String victim) throws Exception {
        Sample sample = sample(compiler, BODY);
        try (CompilePool pool = pool(sample, compiler)) {
            Set<ProcessHandle> killed = new HashSet<>();
            // A process can end before it is seen, and then the next variant has its turn.
            for (int variant = 0; killed.size() < 2; variant++) {
                try (Order order = order(pool, sample, variant)) {
                    CountDownLatch done = new CountDownLatch(1);
                    order.whenReady(done::countDown);
                    while (killed.size() < 2 && !done.await(1, TimeUnit.MILLISECONDS)) {
                        running(victim).filter(killed::add).findFirst().ifPresent(ProcessHandle::destroyForcibly);
                    }
                    assertThat(order.await()).isInstanceOf(Compiled.Binary.class);
                }
            }
        }
    }

    @Test
    void aSourceThatAlwaysExhaustsItsCompilerEndsAsCrashedAndIsNotKept() throws Exception {
        Path hungry = Files.createFile(folder.resolve("hungry"));
        Path wrapper = Files.writeString(folder.resolve("wrapper"), """
                for word; do
                  case $word in *.c) [ -s "$word" ] && [ -e '%s' ] && kill -9 $$;; esac
                done
                exec "$@"
                """.formatted(hungry));
        Sample sample = sample("cc", "*out = P;", "  options: [-wrapper, 'sh," + wrapper + "']\n");
        try (CompilePool pool = pool(sample, "cc")) {
            Compiled.Rejected rejected =
                    (Compiled.Rejected) order(pool, sample, 0).await();
            assertThat(rejected.failure().status()).isEqualTo(Status.CRASHED);
            assertThat(rejected.failure().message()).contains("3 times in a row");

            Files.delete(hungry);
            assertThat(order(pool, sample, 0).await()).isInstanceOf(Compiled.Binary.class);
        }
    }

    @ParameterizedTest
    @CsvSource({"cc", "nvrtc", "nvcc"})
    void aSourceThatSpeaksOfSuchFaultsIsStillACompileError(String compiler) throws Exception {
        Sample sample = sample(
                compiler,
                "\n#error out of memory: No space left on device\nint out_of_memory = P // ended on signal 9\n");
        try (CompilePool pool = pool(sample, compiler)) {
            assertThat(((Compiled.Rejected) order(pool, sample, 0).await())
                            .failure()
                            .status())
                    .isEqualTo(Status.COMPILE_ERROR);
        }
    }

    /** Only of this test's own pool, whose processes have its folder on their command lines. */
    private Stream<ProcessHandle> running(String program) {
        return ProcessHandle.current()
                .children()
                .filter(child -> proc(child, "cmdline").contains(folder.toString()))
                .flatMap(child -> Stream.concat(Stream.of(child), child.descendants()))
                .filter(process -> proc(process, "comm").equals(program + "\n"));
    }

    private static String proc(ProcessHandle process, String file) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid(), file), StandardCharsets.ISO_8859_1);
        } catch (IOException ended) {
            return "";
        }
    }

    private Sample sample(String compiler, String body) throws IOException {
        return sample(compiler, body, "");
    }

    private Sample sample(String compiler, String body, String options) throws IOException {
        boolean c = compiler.equals("cc");
        return Sample.write(
                folder,
                c ? "k.c" : "k.cu",
                (c ? "" : "__global__ ") + "void k(volatile float* out) {" + body + "}\n",
                "function: k\n" + options + (c ? "" : "  compiler: " + compiler + "\nlaunch: {block: 32, grid: 1}\n")
                        + "arguments: [{name: out, type: float32, length: 4, output: true}]\n"
                        + "parameters: {P: range(50)}");
    }

    private CompilePool pool(Sample sample, String compiler) throws Exception {
        Path scratch = Files.createDirectory(folder.resolve("scratch"));
        CompilePool pool = new CompilePool(
                Backends.of(sample.workload().language()).toolchains(),
                1,
                new BlobFolder(sample.blobs(), scratch),
                scratch);
        pool.toolchain(pool.compiler(Optional.of(compiler)));
        return pool;
    }

    private static Order order(CompilePool pool, Sample sample, int variant) throws DeviceFault {
        Workload workload = sample.workload();
        return pool.order(
                workload,
                workload.kernel(),
                sample.entries().get(variant).variant().config(),
                "sm_90",
                sample.local().campaign().limits(),
                Urgency.NOW);
    }
}
