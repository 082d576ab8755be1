package dev.warptune.worker.toolchain.nvcc;

import dev.warptune.common.content.Scratch;
import dev.warptune.common.outcome.OutsideCause;
import dev.warptune.worker.compile.CompilerProtocol;
import dev.warptune.worker.compile.ToolRun;
import dev.warptune.worker.toolchain.cubin.Ptx;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One run of nvcc, from within a compiler's process: the parent enforces the deadline by ending that process.
 *
 * <p>There are two steps. The source takes the kernel's address, which instantiates a template and puts the mangled
 * name in the PTX. The address is then removed, so that the machine code is that of a kernel which is only launched.
 */
final class Nvcc {
    private static final Pattern ADDRESS = Pattern.compile("(\\.u64 warptune_entry) = ([\\w$]+)");

    /** Faults of the installation, which would otherwise be blamed on every variant. */
    private static final Pattern NOT_THE_SOURCE = Pattern.compile(
            "(?m)^.*(Failed to preprocess host compiler"
                    + "|unsupported (GNU|clang) version|cannot execute '?cc1plus|\\b(cicc|ptxas|cudafe\\+\\+): (command )?not found).*");

    private final String program;
    private final CompilerProtocol.Request request;
    private final Path folder;
    private final StringBuilder log = new StringBuilder();

    private Nvcc(String program, CompilerProtocol.Request request, Path folder) {
        this.program = program;
        this.request = request;
        this.folder = folder;
    }

    /** @throws IOException when the machine is at fault, and not the source */
    static CompilerProtocol.Answer compile(String program, CompilerProtocol.Request request)
            throws IOException, InterruptedException {
        try (Scratch scratch = new Scratch(Files.createTempDirectory("nvcc"))) {
            return new Nvcc(program, request, scratch.root()).compile();
        }
    }

    private CompilerProtocol.Answer compile() throws IOException, InterruptedException {
        List<String> options = options();
        Files.writeString(folder.resolve("unit.cu"), request.text());
        if (!step("--ptx", "unit.cu", "unit.ptx", options)) {
            return CompilerProtocol.Answer.failure(log.toString());
        }
        Matcher address = ADDRESS.matcher(Files.readString(folder.resolve("unit.ptx"), StandardCharsets.ISO_8859_1));
        String kernel = address.find() ? address.group(2) : "";
        String ptx = address.replaceFirst("$1");
        Files.writeString(folder.resolve("unit.ptx"), ptx, StandardCharsets.ISO_8859_1);
        return step("--cubin", "unit.ptx", "unit.cubin", options)
                ? new Ptx(ptx).answer(Files.readAllBytes(folder.resolve("unit.cubin")), log.toString(), List.of(kernel))
                : CompilerProtocol.Answer.failure(log.toString());
    }

    /** nvcc splits paths at commas and hands them to a shell, so it gets links with plain names in their place. */
    private List<String> options() throws IOException {
        Path root = Path.of(request.folder());
        List<String> options = new ArrayList<>();
        for (Path quoted : List.of(root.resolve(request.file()).resolveSibling("."), root)) {
            options.add("--compiler-options=-iquote," + link(quoted, options.size()));
        }
        for (String option : request.options()) {
            options.add(
                    option.startsWith("-I") ? "-I" + link(root.resolve(option.substring(2)), options.size()) : option);
        }
        return options;
    }

    private String link(Path target, int number) throws IOException {
        String name = "folder" + number;
        Files.createSymbolicLink(folder.resolve(name), target);
        return name;
    }

    private boolean step(String phase, String from, String to, List<String> options)
            throws IOException, InterruptedException {
        List<String> line = new ArrayList<>(List.of(program, phase, from, "-o", to));
        line.addAll(options);
        ProcessBuilder builder = new ProcessBuilder(line).directory(folder.toFile());
        builder.environment().put("TMPDIR", ".");
        ToolRun run = ToolRun.of(builder, folder.resolve(to));
        log.append(run.log());
        if (run.succeeded()) {
            return true;
        }
        Matcher fault = NOT_THE_SOURCE.matcher(log);
        // nvcc also gives up on a host compiler that was only killed.
        if (fault.find() && OutsideCause.in(run.log()).isEmpty()) {
            throw new IOException(fault.group());
        }
        return false;
    }
}
