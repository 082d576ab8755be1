package dev.warptune.common.workload;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.content.Hash;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A function and all that is needed to compile it. Paths are relative to one root, which a worker lays out afresh and
 * compiles in, so a file that is not listed here cannot reach the compiler.
 *
 * @param source the file to compile, one of {@code files}
 * @param files the source and every local header that it may include
 * @param includeFolders searched for headers, in order; the empty path is the root
 * @param function as the campaign names it; may hold parameters, as in {@code a::b::lookup<VEC>}
 * @param options for the compiler, with the include folders taken out
 * @param nvcc whether nvcc compiles it; left out of the JSON when false, as it is from the keys of stored results
 */
public record Kernel(
        String source,
        SortedMap<String, Hash> files,
        List<String> includeFolders,
        String function,
        List<String> options,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean nvcc) {
    private static final String NVCC = "nvcc";

    public Kernel {
        files = Collections.unmodifiableSortedMap(new TreeMap<>(files));
        includeFolders = List.copyOf(includeFolders);
        options = List.copyOf(options);
        files.keySet().forEach(Kernel::requireInsideRoot);
        includeFolders.forEach(Kernel::requireInsideRoot);
        if (!files.containsKey(source)) {
            throw new IllegalArgumentException(source + " is not among the kernel's files");
        }
    }

    /** For the usual compiler of its language. */
    public Kernel(
            String source,
            SortedMap<String, Hash> files,
            List<String> includeFolders,
            String function,
            List<String> options) {
        this(source, files, includeFolders, function, options, false);
    }

    /** Empty for the first toolchain of its language. */
    public Optional<String> extraToolchain() {
        return nvcc ? Optional.of(NVCC) : Optional.empty();
    }

    /** @param toolchain one that its language has */
    public Kernel compiledBy(String toolchain) {
        return new Kernel(source, files, includeFolders, function, options, toolchain.equals(NVCC));
    }

    private static void requireInsideRoot(String name) {
        Path path = Path.of(name);
        if (path.isAbsolute() || path.normalize().startsWith("..")) {
            throw new IllegalArgumentException(name + " lies outside the kernel's root");
        }
    }
}
