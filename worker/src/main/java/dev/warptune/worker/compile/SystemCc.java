package dev.warptune.worker.compile;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The C compiler that {@code CC} names, or else {@code cc}. The parent holds the deadline for each run of it. */
final class SystemCc implements Tool {
    private static final int MAX_OUTPUT_BYTES = 1 << 20;

    private final List<String> command;
    private final String version;

    private SystemCc(List<String> command, String version) {
        this.command = command;
        this.version = version;
    }

    static SystemCc find() throws IOException, InterruptedException {
        String named = System.getenv().getOrDefault("CC", "").strip();
        List<String> command = List.of((named.isEmpty() ? "cc" : named).split("\\s+"));
        try {
            Process process = new ProcessBuilder(Stream.concat(command.stream(), Stream.of("--version"))
                            .toList())
                    .redirectErrorStream(true)
                    .start();
            String output = output(process);
            if (process.waitFor() != 0) {
                throw new IOException(output);
            }
            return new SystemCc(command, output.lines().findFirst().orElse("cc"));
        } catch (IOException e) {
            throw new IOException(
                    "no C compiler: `" + String.join(" ", command) + "` cannot be run. Install gcc or clang (on Debian"
                            + " or Ubuntu, `apt install gcc`), or set CC to one.",
                    e);
        }
    }

    @Override
    public Toolchain describe() {
        return new Toolchain(version, String.join(" ", command), "", List.of());
    }

    @Override
    public CompilerProtocol.Answer compile(CompilerProtocol.Request request) throws IOException, InterruptedException {
        Path folder = Path.of(System.getProperty("java.io.tmpdir"));
        Path unit = Files.writeString(folder.resolve("unit.c"), request.text());
        Path library = folder.resolve("unit.so");
        Files.deleteIfExists(library);
        List<String> line = new ArrayList<>(command);
        line.addAll(List.of("-o", library.toString(), unit.toString()));
        // Clang stops after 20 errors by itself. GCC would spend minutes on a file that is not C.
        if (version.matches("\\S*cc(-\\d+)? \\(.*")) {
            line.add("-fmax-errors=20");
        }
        line.addAll(request.options());
        ToolRun run = ToolRun.of(
                new ProcessBuilder(line).directory(Path.of(request.folder()).toFile()), library);
        return run.succeeded()
                ? CompilerProtocol.Answer.of(Files.readAllBytes(library), run.log())
                : CompilerProtocol.Answer.failure(run.log());
    }

    static String output(Process process) throws IOException {
        process.getOutputStream().close();
        try (InputStream output = process.getInputStream()) {
            byte[] kept = output.readNBytes(MAX_OUTPUT_BYTES);
            output.transferTo(OutputStream.nullOutputStream());
            return new String(kept, StandardCharsets.UTF_8);
        }
    }
}
