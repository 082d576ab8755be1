package dev.warptune.worker.toolchain.nvrtc;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.StringArray;
import dev.warptune.worker.compile.CompilerMain;
import dev.warptune.worker.compile.CompilerProtocol;
import dev.warptune.worker.compile.Tool;
import dev.warptune.worker.compile.Toolchain;
import dev.warptune.worker.process.Parent;
import dev.warptune.worker.toolchain.cubin.Ptx;
import dev.warptune.worker.toolchain.cubin.Toolkit;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** NVRTC 12 or 13. A program is a handle, and a {@code size_t} a long. */
final class Nvrtc implements Tool {
    private static final int SUCCESS = 0;
    private static final int OUT_OF_MEMORY = 1;
    private static final int BUILTINS_MISSING = 7;

    /** Leaves textures and the device runtime out of the built-in header, which halves the fixed cost. Since 12.4. */
    static final String MINIMAL = "--minimal";

    /** Lets a source keep its constexpr helpers and its declarations of host functions. Unused ones leave no code. */
    private static final String ALL_ON_DEVICE = "--device-as-default-execution-space";

    private final Toolkit toolkit;
    private final int major;
    private final int minor;

    /** The folders of the sources that have included a standard header, which spares them a first try without. */
    private final Set<String> includeStandardHeaders = new HashSet<>();

    private @Nullable StandardHeaders standard;

    private Nvrtc(Toolkit toolkit, int major, int minor) {
        this.toolkit = toolkit;
        this.major = major;
        this.minor = minor;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        CompilerMain.serve(Nvrtc::load);
    }

    private static Nvrtc load() throws IOException {
        Toolkit toolkit = Toolkit.find();
        Native.register(Nvrtc.class, toolkit.nvrtc());
        int[] major = {0};
        int[] minor = {0};
        nvrtcVersion(major, minor);
        // NVRTC loads its builtins by name, which fails when their folder is not on the loader's path.
        Path builtins = toolkit.library().resolveSibling("libnvrtc-builtins.so." + major[0] + "." + minor[0]);
        if (Files.exists(builtins)) {
            System.load(builtins.toString());
        }
        return new Nvrtc(toolkit, major[0], minor[0]);
    }

    @Override
    public Toolchain describe() {
        int[] count = {0};
        nvrtcGetNumSupportedArchs(count);
        int[] architectures = new int[count[0]];
        nvrtcGetSupportedArchs(architectures);
        return new Toolchain(
                "NVRTC " + major + "." + minor,
                toolkit.library().toString(),
                Objects.toString(toolkit.headers(), ""),
                Arrays.stream(architectures).mapToObj(number -> "sm_" + number).toList());
    }

    /**
     * A source gets our headers, or has its unmarked code taken for device code, only once it has failed for lack of
     * that. So one that needs neither pays nothing, and its {@code __has_include}, {@code #ifndef M_PI} and own typedefs
     * mean what they do under plain NVRTC.
     */
    @Override
    public CompilerProtocol.Answer compile(CompilerProtocol.Request request) throws IOException {
        Parent.workIn(request.folder());
        Set<String> added = new LinkedHashSet<>();
        while (true) {
            CompilerProtocol.Answer answer = compile(request, options(request, added));
            if (answer.compiled()) {
                return answer;
            }
            String log = answer.log();
            boolean again = Remedies.MISSING_HEADER.matcher(log).find()
                    ? offerStandardHeaders(request.folder())
                    : added.addAll(optionsThatMayCure(log));
            if (!again) {
                return CompilerProtocol.Answer.failure(new Remedies(toolkit.headers(), major)
                        .addTo(standard == null ? log : standard.withoutFolder(log), added.contains(ALL_ON_DEVICE)));
            }
        }
    }

    private List<String> optionsThatMayCure(String log) throws IOException {
        List<String> options = new ArrayList<>();
        if (StandardHeaders.lacksNames(log)) {
            standard().declaring(log).forEach(header -> options.add("--pre-include=" + header));
        }
        if (Remedies.UNMARKED_CODE.matcher(log).find()) {
            options.add(ALL_ON_DEVICE);
        }
        return options;
    }

    private CompilerProtocol.Answer compile(CompilerProtocol.Request request, String[] options) throws IOException {
        long[] program = {0};
        require(nvrtcCreateProgram(program, request.text(), request.file(), 0, 0, 0));
        try {
            for (String kernel : request.kernels()) {
                require(nvrtcAddNameExpression(program[0], kernel));
            }
            int status = nvrtcCompileProgram(program[0], options.length, new StringArray(options));
            String log = Native.toString(fetch(program[0], Nvrtc::nvrtcGetProgramLogSize, Nvrtc::nvrtcGetProgramLog));
            if (status == OUT_OF_MEMORY) {
                return CompilerProtocol.Answer.failure(nvrtcGetErrorString(status) + "\n" + log);
            } else if (status == BUILTINS_MISSING) {
                throw new IOException(nvrtcGetErrorString(status) + " " + log);
            } else if (status != SUCCESS) {
                return CompilerProtocol.Answer.failure(log.isBlank() ? nvrtcGetErrorString(status) : log);
            }
            byte[] cubin = fetch(program[0], Nvrtc::nvrtcGetCUBINSize, Nvrtc::nvrtcGetCUBIN);
            if (cubin.length == 0) {
                return CompilerProtocol.Answer.failure(
                        "the options ask for no machine code: name an sm_ architecture, and leave out -dlto");
            }
            String ptx = new String(
                    fetch(program[0], Nvrtc::nvrtcGetPTXSize, Nvrtc::nvrtcGetPTX), StandardCharsets.ISO_8859_1);
            return new Ptx(ptx)
                    .answer(
                            cubin,
                            log,
                            request.kernels().stream()
                                    .map(kernel -> symbol(program[0], kernel))
                                    .toList());
        } finally {
            nvrtcDestroyProgram(program);
        }
    }

    @Override
    public void warmUp() throws IOException {
        compile(new CompilerProtocol.Request("/", "empty.cu", "", List.of(MINIMAL), List.of()));
    }

    /** False if the source had them already. */
    private boolean offerStandardHeaders(String folder) {
        includeStandardHeaders.removeIf(other -> !other.equals(folder) && Files.notExists(Path.of(other)));
        return includeStandardHeaders.add(folder);
    }

    private StandardHeaders standard() throws IOException {
        if (standard == null) {
            standard = new StandardHeaders();
        }
        return standard;
    }

    private String[] options(CompilerProtocol.Request request, Set<String> added) throws IOException {
        List<String> options = new ArrayList<>(added);
        options.addAll(request.options());
        if (major == 12 && minor < 4) {
            options.remove(MINIMAL);
        }
        if (major > 12 || minor >= 9) {
            // NVRTC's disk cache would make every compiler's process start the driver.
            options.add("--no-cache");
        }
        if (includeStandardHeaders.contains(request.folder())) {
            // After the user's folders, and before the toolkit's, which has a cuda.h and may be /usr/include.
            options.add("-I" + standard().folder());
        }
        Path headers = toolkit.headers();
        if (headers != null) {
            options.addAll(List.of("-I" + headers, "-I" + headers.resolve("cccl")));
        }
        return options.toArray(String[]::new);
    }

    /** Empty where the name is not that of a kernel. */
    private static String symbol(long program, String kernel) {
        long[] name = {0};
        return nvrtcGetLoweredName(program, kernel, name) == SUCCESS ? new Pointer(name[0]).getString(0) : "";
    }

    private static byte[] fetch(
            long program, BiFunction<Long, long[], Integer> size, BiFunction<Long, byte[], Integer> content)
            throws IOException {
        long[] length = {0};
        require(size.apply(program, length));
        byte[] bytes = new byte[(int) length[0]];
        if (bytes.length > 0) {
            require(content.apply(program, bytes));
        }
        return bytes;
    }

    private static void require(int status) throws IOException {
        if (status != SUCCESS) {
            throw new IOException(nvrtcGetErrorString(status));
        }
    }

    private static native int nvrtcVersion(int[] major, int[] minor);

    private static native int nvrtcGetNumSupportedArchs(int[] count);

    private static native int nvrtcGetSupportedArchs(int[] architectures);

    private static native String nvrtcGetErrorString(int status);

    private static native int nvrtcCreateProgram(
            long[] program, String source, String name, int headerCount, long headers, long headerNames);

    private static native int nvrtcDestroyProgram(long[] program);

    private static native int nvrtcAddNameExpression(long program, String expression);

    private static native int nvrtcCompileProgram(long program, int optionCount, Pointer options);

    private static native int nvrtcGetLoweredName(long program, String expression, long[] name);

    private static native int nvrtcGetProgramLogSize(long program, long[] size);

    private static native int nvrtcGetProgramLog(long program, byte[] log);

    private static native int nvrtcGetCUBINSize(long program, long[] size);

    private static native int nvrtcGetCUBIN(long program, byte[] cubin);

    private static native int nvrtcGetPTXSize(long program, long[] size);

    private static native int nvrtcGetPTX(long program, byte[] ptx);
}
