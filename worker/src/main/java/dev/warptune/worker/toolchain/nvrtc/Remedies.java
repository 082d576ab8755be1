package dev.warptune.worker.toolchain.nvrtc;

import dev.warptune.worker.toolchain.cubin.CubinCompiler;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Says what to do about an error that comes from NVRTC's limits or its installation, and not from a mistake.
 *
 * @param headers the folder of CUDA's headers, if there is one
 * @param major NVRTC's release
 */
record Remedies(@Nullable Path headers, int major) {
    static final Pattern MISSING_HEADER = Pattern.compile("(?:cannot|could not) open source file \"([^\"]+)\"");
    static final Pattern UNMARKED_CODE = Pattern.compile("host (?:functions|variables) are not allowed in JIT mode");

    private static final String USE_NVCC = "set `compiler: nvcc` under `kernel`";
    private static final String INSTALL =
            " Install CUDA's headers beside NVRTC (conda-forge's cuda-cudart-dev and cuda-cccl), and set CUDA_HOME.";

    private static final Pattern TOOLKIT_HEADER = Pattern.compile("(?:cuda|cub|thrust|nv|crt|cooperative_groups)/.*"
            + "|(?:cuda_(?:fp\\d+|bf16|runtime\\w*|pipeline\\w*|awbarrier\\w*)|cooperative_groups|mma|cuComplex"
            + "|vector_(?:types|functions)|device_(?:launch_parameters|functions)|math_constants)\\.h");

    /** C++'s have no ending. The others are those of C, POSIX and OpenMP. */
    private static final Pattern HOST_HEADER = Pattern.compile("[a-z_]+|(?:sys|bits|linux)/.*"
            + "|(?:complex|ctype|dlfcn|errno|fcntl|fenv|getopt|locale|malloc|memory|omp|pthread|setjmp|signal|stdarg"
            + "|strings|unistd|wchar|\\w+intrin)\\.h");

    /** Errors that are the same with any compiler. */
    private static final Pattern OF_THE_VARIANT = Pattern.compile("#error directive|static assertion|^ptxas");

    private static final Pattern VERSION = Pattern.compile("#define CUDA_VERSION (\\d\\d)\\d{3}\\b");

    /**
     * The remedy goes on the line of the first error, because a summary shows only that line.
     *
     * @param hasUnmarkedCode whether the source has code that nvcc would leave to the host
     */
    String addTo(String log, boolean hasUnmarkedCode) throws IOException {
        Matcher error = CubinCompiler.FIRST_ERROR.matcher(log);
        return (error.find() ? remedy(error.group(), hasUnmarkedCode) : Optional.<String>empty())
                .map(remedy -> log.substring(0, error.end()) + ". " + remedy + log.substring(error.end()))
                .orElse(log);
    }

    private Optional<String> remedy(String error, boolean hasUnmarkedCode) throws IOException {
        Matcher missing = MISSING_HEADER.matcher(error);
        String header = missing.find() ? missing.group(1) : "";
        if (headers == null && TOOLKIT_HEADER.matcher(header).matches()) {
            return Optional.of("No CUDA headers were found." + INSTALL);
        } else if (headers != null && error.startsWith(headers + "/") && releaseOf(headers) != major) {
            return Optional.of("These headers are not of CUDA " + major + ", as NVRTC is." + INSTALL);
        } else if (HOST_HEADER.matcher(header).matches()) {
            return Optional.of("NVRTC has no headers for host code: " + USE_NVCC + ".");
        } else if (error.contains("marked as a __host__ function")) {
            return Optional.of("NVRTC compiles no host code: " + USE_NVCC + ".");
        } else if (error.contains("namespace \"std\" has no member")) {
            return Optional.of("NVRTC has only part of the standard library. For the rest, " + USE_NVCC + ".");
        } else if (hasUnmarkedCode
                && header.isEmpty()
                && !OF_THE_VARIANT.matcher(error).find()) {
            return Optional.of(
                    "NVRTC takes host code for device code. If the error is in host code, " + USE_NVCC + ".");
        }
        return Optional.empty();
    }

    /** Headers that do not say are taken to be of NVRTC's release. */
    private int releaseOf(Path folder) throws IOException {
        Path file = folder.resolve("cuda.h");
        Matcher version =
                VERSION.matcher(Files.isReadable(file) ? Files.readString(file, StandardCharsets.ISO_8859_1) : "");
        return version.find() ? Integer.parseInt(version.group(1)) : major;
    }
}
