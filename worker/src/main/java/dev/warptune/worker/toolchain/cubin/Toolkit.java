package dev.warptune.worker.toolchain.cubin;

import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where NVRTC and CUDA's headers are.
 *
 * @param headers null when there are none, which only a source that includes one will notice
 */
public record Toolkit(
        NativeLibrary nvrtc, Path library, @Nullable Path headers) {
    public static final List<String> VARIABLES = List.of("CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX");
    public static final Path USUAL_HOME = Path.of("/usr/local/cuda");
    private static final List<String> NAMES = List.of("libnvrtc.so.13", "libnvrtc.so.12");
    private static final String TARGET = "targets/x86_64-linux/";

    /** Looks where the environment points, then wherever the loader looks, then in the usual place. */
    public static Toolkit find() throws IOException {
        List<Path> homes = VARIABLES.stream()
                .map(System::getenv)
                .filter(Objects::nonNull)
                .map(Path::of)
                .toList();
        List<String> candidates = new ArrayList<>();
        homes.forEach(home -> candidates.addAll(librariesIn(home)));
        candidates.addAll(NAMES);
        candidates.addAll(librariesIn(USUAL_HOME));
        for (String candidate : candidates) {
            NativeLibrary nvrtc;
            try {
                nvrtc = NativeLibrary.getInstance(candidate);
            } catch (UnsatisfiedLinkError absent) {
                continue;
            }
            Path library = loadedFile();
            List<Path> roots =
                    new ArrayList<>(List.of(library.resolveSibling("..").normalize()));
            roots.addAll(homes);
            roots.addAll(List.of(USUAL_HOME, Path.of("/usr")));
            Path headers = roots.stream()
                    .flatMap(root -> Stream.of(root.resolve("include"), root.resolve(TARGET + "include")))
                    .filter(folder -> Files.exists(folder.resolve("cuda_fp16.h")))
                    .findFirst()
                    .orElse(null);
            return new Toolkit(nvrtc, library, headers);
        }
        throw new IOException("no NVRTC: libnvrtc.so.12 or .13 is not under CUDA_HOME, CUDA_PATH, CONDA_PREFIX or "
                + USUAL_HOME + ", and the loader does not find it. Install the CUDA Toolkit 12 or 13 (or conda-forge's"
                + " cuda-nvrtc and cuda-cudart-dev), and set CUDA_HOME to it.");
    }

    private static List<String> librariesIn(Path home) {
        return Stream.of("lib64", "lib", TARGET + "lib")
                .flatMap(folder -> NAMES.stream().map(home.resolve(folder).toAbsolutePath()::resolve))
                .filter(Files::exists)
                .map(Path::toString)
                .toList();
    }

    private static Path loadedFile() throws IOException {
        try (Stream<String> mappings = Files.lines(Path.of("/proc/self/maps"))) {
            return mappings.filter(mapping -> mapping.contains("/libnvrtc.so"))
                    .map(mapping -> Path.of(mapping.substring(mapping.indexOf('/'))))
                    .findFirst()
                    .orElseThrow(() -> new IOException("NVRTC was loaded from a file that is not named libnvrtc.so"));
        }
    }
}
