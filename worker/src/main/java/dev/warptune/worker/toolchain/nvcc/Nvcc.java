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
 * <p>A cubin takes two steps. The source takes the kernel's address, which instantiates a template and puts the mangled
 * name in the PTX. The address is then removed, so that the machine code is that of a kernel which is only launched.
 */
final class Nvcc {
    /** Asks for a library with host functions, in place of a cubin. */
    static final String SHARED = "--shared";

    /** Faults of the installation, which would otherwise be blamed on every variant. */
    private static final Pattern NOT_THE_SOURCE = Pattern.compile(
            "(?m)^.*(Failed to preprocess host compiler"
                    + "|unsupported (GNU|clang) version|cannot execute '?cc1plus|\\b(cicc|ptxas|cudafe\\+\\+): (command )?not found).*");

    private static final Pattern PLAIN_PATH = Pattern.compile("[\\w./+@-]+");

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
            Nvcc run = new Nvcc(program, request, scratch.root());
            Files.writeString(scratch.root().resolve("unit.cu"), request.text());
            return request.options().contains(SHARED) ? run.library() : run.cubin();
        }
    }

    /** The variable that holds the address of the kernel at this place. No such name is a part of another. */
    static String variable(int place) {
        return place == 0 ? "warptune_entry" : "warptune_" + place + "_entry";
    }

    private CompilerProtocol.Answer cubin() throws IOException, InterruptedException {
        List<String> options = options();
        if (!step("--ptx", "unit.cu", "unit.ptx", options)) {
            return CompilerProtocol.Answer.failure(log.toString());
        }
        String ptx = Files.readString(folder.resolve("unit.ptx"), StandardCharsets.ISO_8859_1);
        List<String> kernels = new ArrayList<>();
        for (int i = 0; i < request.kernels().size(); i++) {
            Matcher address =
                    Pattern.compile("(\\.u64 " + variable(i) + ") = ([\\w$]+)").matcher(ptx);
            kernels.add(address.find() ? address.group(2) : "");
            ptx = address.replaceFirst("$1");
        }
        Files.writeString(folder.resolve("unit.ptx"), ptx, StandardCharsets.ISO_8859_1);
        return step("--cubin", "unit.ptx", "unit.cubin", options)
                ? new Ptx(ptx).answer(Files.readAllBytes(folder.resolve("unit.cubin")), log.toString(), kernels)
                : CompilerProtocol.Answer.failure(log.toString());
    }

    /**
     * Symbols are hidden so that no two variants share a template's static variables. An undefined one is a link error.
     * The runtime is shared, since each copy of the static one would set itself up anew.
     */
    private CompilerProtocol.Answer library() throws IOException, InterruptedException {
        List<String> options = options();
        options.remove(SHARED);
        options.addAll(List.of(
                "--compiler-options=-fPIC,-fvisibility=hidden",
                "--linker-options=-z,defs,--strip-all",
                "--cudart=shared"));
        libraryFolders().forEach(libraries -> options.add("--linker-options=-rpath=" + libraries));
        return step(SHARED, "unit.cu", "unit.so", options)
                ? CompilerProtocol.Answer.of(Files.readAllBytes(folder.resolve("unit.so")), log.toString())
                : CompilerProtocol.Answer.failure(log.toString());
    }

    /** Where the loader must look: in the folders that the options name, and where this toolkit has its runtime. */
    private List<String> libraryFolders() throws IOException {
        List<String> folders = new ArrayList<>(request.options().stream()
                .filter(option -> option.startsWith("-L/"))
                .map(option -> option.substring(2))
                .toList());
        Path home = Path.of(program).toRealPath().resolveSibling("..");
        for (String name : List.of("lib64", "lib")) {
            Path runtime = home.resolve(name).resolve("libcudart.so");
            if (Files.exists(runtime)) {
                folders.add(String.valueOf(runtime.toRealPath().getParent()));
            }
        }
        return folders.stream().filter(PLAIN_PATH.asMatchPredicate()).distinct().toList();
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
