package dev.warptune.worker.toolchain.nvrtc;

import dev.warptune.worker.toolchain.cubin.CubinCompiler;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says what to do about an error that comes from NVRTC's limits or its installation, and not from a mistake. */
final class Remedies {
    static final Pattern MISSING_HEADER = Pattern.compile("(?:cannot|could not) open source file \"([^\"]+)\"");

    private static final String USE_NVCC = ": set `compiler: nvcc` under `kernel`";

    private static final Pattern TOOLKIT_HEADER = Pattern.compile("(?:cuda|cub|thrust|nv|crt|cooperative_groups)/.*"
            + "|(?:cuda_(?:fp\\d+|bf16|runtime\\w*|pipeline\\w*|awbarrier\\w*)|cooperative_groups|mma|cuComplex"
            + "|vector_(?:types|functions)|device_(?:launch_parameters|functions)|math_constants)\\.h");

    /** C++'s have no ending. The others are those of C, POSIX and OpenMP. */
    private static final Pattern HOST_HEADER = Pattern.compile("[a-z_]+|(?:sys|bits|linux)/.*"
            + "|(?:complex|ctype|dlfcn|errno|fcntl|fenv|getopt|locale|malloc|memory|omp|pthread|setjmp|signal|stdarg"
            + "|strings|unistd|wchar|\\w+intrin)\\.h");

    /** NVRTC's own advice, to pass -default-device, fails on any host code that calls the runtime. */
    private static final Pattern HOST_CODE =
            Pattern.compile("(host (?:functions|variables) are not allowed in JIT mode).*");

    private static final Pattern NOT_IN_STD = Pattern.compile("namespace \"std\" has no member");

    private Remedies() {}

    /** The remedy goes on the line of the first error, because a summary shows only that line. */
    static String addTo(String log, boolean hasToolkitHeaders) {
        Matcher error = CubinCompiler.FIRST_ERROR.matcher(log);
        if (!error.find()) {
            return log;
        }
        return remedy(error.group(), hasToolkitHeaders)
                .map(remedy -> log.substring(0, error.start())
                        + HOST_CODE.matcher(error.group()).replaceFirst("$1")
                        + ". " + remedy + log.substring(error.end()))
                .orElse(log);
    }

    private static Optional<String> remedy(String error, boolean hasToolkitHeaders) {
        Matcher missing = MISSING_HEADER.matcher(error);
        String header = missing.find() ? missing.group(1) : "";
        if (!hasToolkitHeaders && TOOLKIT_HEADER.matcher(header).matches()) {
            return Optional.of("CUDA's headers were not found beside NVRTC: install them (conda-forge's cuda-cudart-dev"
                    + " and cuda-cccl), and set CUDA_HOME");
        } else if (HOST_HEADER.matcher(header).matches()) {
            return Optional.of("NVRTC has no headers for host code" + USE_NVCC);
        } else if (HOST_CODE.matcher(error).find()) {
            return Optional.of("NVRTC compiles only what is marked as device code" + USE_NVCC);
        } else if (NOT_IN_STD.matcher(error).find()) {
            return Optional.of("NVRTC has only part of the standard library. For the rest" + USE_NVCC);
        }
        return Optional.empty();
    }
}
