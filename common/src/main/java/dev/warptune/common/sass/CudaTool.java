package dev.warptune.common.sass;

import dev.warptune.common.problem.Problem;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One of the CUDA Toolkit's programs. */
public record CudaTool(Path program) {
    private static final List<String> HOMES = List.of("CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX");
    private static final String USUAL_FOLDER = "/usr/local/cuda/bin";

    /** @param output stdout and stderr together */
    public record Ending(int status, String output) {}

    /** Looks in the toolkit that the environment names, then on the PATH, then in the usual place. */
    public static Optional<CudaTool> find(String name, Map<String, String> environment) {
        Stream<String> homes =
                HOMES.stream().map(environment::get).filter(Objects::nonNull).map(home -> home + "/bin");
        Stream<String> path = Pattern.compile(File.pathSeparator).splitAsStream(environment.getOrDefault("PATH", ""));
        return Stream.of(homes, path, Stream.of(USUAL_FOLDER))
                .flatMap(Function.identity())
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder, name).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .map(CudaTool::new);
    }

    /**
     * @param arguments holds the tool's arguments as its command, and the tool's environment
     * @param scratch a folder for what the tool prints
     */
    public Ending run(ProcessBuilder arguments, Duration limit, Path scratch) throws IOException, InterruptedException {
        Path output = Files.createTempFile(scratch, "output", "");
        Process process = arguments
                .command(Stream.concat(Stream.of(program.toString()), arguments.command().stream())
                        .toList())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
                throw Problem.environment(program + " did not end within " + limit.toSeconds() + " s");
            }
            return new Ending(process.exitValue(), new String(Files.readAllBytes(output), StandardCharsets.UTF_8));
        } finally {
            if (process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
            }
        }
    }
}
