package dev.warptune.worker.toolchain.nvcc;

import dev.warptune.common.problem.Problem;
import dev.warptune.worker.compile.CompilerMain;
import dev.warptune.worker.compile.CompilerProtocol;
import dev.warptune.worker.compile.Tool;
import dev.warptune.worker.compile.ToolRun;
import dev.warptune.worker.compile.Toolchain;
import dev.warptune.worker.toolchain.cubin.Toolkit;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The nvcc that is installed, as seen from the process that runs it. */
record NvccProgram(Toolchain describe) implements Tool {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final Pattern VERSION = Pattern.compile("release [\\d.]+, V([\\d.]+)");
    private static final String FIX =
            " Install the CUDA Toolkit 12 or 13 (or conda-forge's cuda-nvcc), and set CUDA_HOME to it.";

    public static void main(String[] arguments) throws IOException, InterruptedException {
        CompilerMain.serve(() -> new NvccProgram(find(System.getenv(), Toolkit.USUAL_HOME)));
    }

    @Override
    public CompilerProtocol.Answer compile(CompilerProtocol.Request request) throws IOException, InterruptedException {
        return Nvcc.compile(describe.location(), request);
    }

    /** @param environment of this process */
    static Toolchain find(Map<String, String> environment, Path usualHome) throws IOException, InterruptedException {
        Path program = Stream.of(
                        Toolkit.VARIABLES.stream()
                                .map(environment::get)
                                .filter(Objects::nonNull)
                                .map(home -> Path.of(home, "bin")),
                        Arrays.stream(environment.getOrDefault("PATH", "").split(":"))
                                .map(Path::of),
                        Stream.of(usualHome.resolve("bin")))
                .flatMap(folders -> folders)
                .filter(Path::isAbsolute)
                .map(folder -> folder.resolve("nvcc"))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .orElseThrow(
                        () -> new IOException("no nvcc, which only `compiler: nvcc` needs: it is not under CUDA_HOME,"
                                + " CUDA_PATH, CONDA_PREFIX or " + usualHome + ", nor on the PATH." + FIX));
        try {
            Matcher version = VERSION.matcher(ask(program, "--version"));
            if (!version.find()) {
                throw new IOException("it does not give its version");
            }
            return new Toolchain(
                    "nvcc " + version.group(1),
                    program.toString(),
                    "",
                    ask(program, "--list-gpu-code").lines().toList());
        } catch (IOException e) {
            throw new IOException(program + " cannot be used: " + Problem.rootCause(e) + "." + FIX, e);
        }
    }

    /** The output is only a few lines, so it fits in the pipe and can be read after the process ends. */
    private static String ask(Path program, String option) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(program.toString(), option)
                .redirectErrorStream(true)
                .start();
        try (InputStream output = process.getInputStream()) {
            if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS) || process.exitValue() != 0) {
                Optional<String> killed = process.isAlive() ? Optional.empty() : ToolRun.signal(process.exitValue());
                throw new IOException("it " + killed.orElse("does not answer " + option));
            }
            return new String(output.readNBytes(output.available()), StandardCharsets.UTF_8);
        } finally {
            process.destroyForcibly();
        }
    }
}
