package dev.warptune.worker.toolchain.cubin;

import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Formal;
import dev.warptune.common.workload.Kernel;
import dev.warptune.worker.compile.CompileUnit;
import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.compile.Compiler;
import dev.warptune.worker.compile.CompilerProcess;
import dev.warptune.worker.compile.CompilerProtocol;
import dev.warptune.worker.compile.Pointees;
import dev.warptune.worker.compile.SignatureCheck;
import dev.warptune.worker.compile.Toolchain;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.Resource;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What NVRTC and nvcc have in common: their options, their messages, and the cubins that they make. */
public abstract class CubinCompiler implements Compiler {
    public static final String REPORT = "--ptxas-options=-v";
    private static final Pattern NAMES_ARCHITECTURE =
            Pattern.compile("-arch\\b.*|--gpu-architecture\\b.*|-gencode\\b.*|--generate-code\\b.*");
    public static final Pattern FIRST_ERROR = Pattern.compile("(?m)^.*\\b(error|fatal)\\b[^:\\n]*:.*");

    /** In the order of pointees.cu. An integer type stands for the unsigned one too. */
    private static final List<ElementType> CODES = List.of(
            ElementType.FLOAT32,
            ElementType.FLOAT64,
            ElementType.FLOAT16,
            ElementType.BFLOAT16,
            ElementType.INT16,
            ElementType.INT32,
            ElementType.INT64,
            ElementType.FLOAT8_E4M3,
            ElementType.FLOAT8_E5M2);

    private static final int FIRST_CODE = 2;
    private static final String POINTEE_PROBE = Resource.text(CubinCompiler.class, "pointees.cu");

    protected abstract CompilerProtocol.Answer ask(CompileUnit unit, String function, CompilerProcess process)
            throws CompilerProcess.Lost, DeviceFault, InterruptedException;

    @Override
    public Map<String, String> environment() {
        return Map.of(
                "CUDA_VISIBLE_DEVICES",
                "",
                "CUDA_CACHE_DISABLE",
                "1",
                // NVRTC frees and takes back tens of megabytes in each compile, and would fault every page in again.
                "GLIBC_TUNABLES",
                String.join(
                        ":",
                        "glibc.malloc.trim_threshold=268435456",
                        "glibc.malloc.mmap_threshold=33554432",
                        "glibc.malloc.top_pad=16777216",
                        "glibc.malloc.tcache_count=4000",
                        "glibc.malloc.hugetlb=1"));
    }

    @Override
    public String usualTarget() {
        return "sm_90";
    }

    @Override
    public Compiled compile(CompileUnit unit, CompilerProcess process)
            throws CompilerProcess.Lost, DeviceFault, InterruptedException {
        String function = unit.tree().function(unit.config());
        return read(ask(unit, function, process), unit.tree().kernel(), function);
    }

    @Override
    public Map<Integer, ElementType> pointees(
            List<Formal> formals, Map<Integer, ElementType> given, Pointees.Probe probe)
            throws DeviceFault, InterruptedException {
        String questions = given.keySet().stream()
                .map(i -> "WARPTUNE_POINTEE(" + i + ")\n")
                .collect(Collectors.joining());
        Map<Integer, ElementType> found = new TreeMap<>();
        if (probe.compile(POINTEE_PROBE + questions) instanceof Compiled.Binary binary) {
            for (int i : given.keySet()) {
                SignatureCheck.variable(binary, "warptune_pointee_" + i)
                        .filter(answer -> answer.bytes() >= FIRST_CODE)
                        .ifPresent(answer -> found.put(i, CODES.get((int) answer.bytes() - FIRST_CODE)));
            }
        }
        return found;
    }

    /** A letter at the end asks for the features of just that architecture (a) or of its family (f). */
    @Override
    public Optional<String> lackOf(String arch, Toolchain found) {
        return found.architectures().contains(arch.replaceFirst("[af]$", ""))
                ? Optional.empty()
                : Optional.of(advice(found, arch));
    }

    public static String followed(CompileUnit unit, String function) {
        return unit.tree().unit(unit.config()) + "\n#define WARPTUNE_FUNCTION " + function + "\n" + unit.call();
    }

    public static CompilerProtocol.Request request(
            CompileUnit unit, String text, List<String> functions, List<String> wanted) {
        Kernel kernel = unit.tree().kernel();
        List<String> options = new ArrayList<>(kernel.options());
        if (options.stream().noneMatch(NAMES_ARCHITECTURE.asMatchPredicate())) {
            options.add("--gpu-architecture=" + unit.arch());
        }
        options.addAll(
                wanted.stream().filter(option -> !options.contains(option)).toList());
        options.add(REPORT);
        options.addAll(unit.tree().includeOptions());
        return new CompilerProtocol.Request(unit.tree().root().toString(), kernel.source(), text, options, functions);
    }

    /** Starts at the first error, because a summary shows only a message's first line. */
    public static String fromFirstError(String log) {
        Matcher error = FIRST_ERROR.matcher(log);
        return error.find() ? log.substring(error.start()) : log;
    }

    private static Compiled read(CompilerProtocol.Answer answer, Kernel kernel, String function) {
        String missing = kernel.source() + " has no __global__ function named " + function;
        if (!answer.compiled()) {
            String log = fromFirstError(answer.log());
            return Compiled.Rejected.of(
                    Outcome.Phase.COMPILE,
                    log.startsWith("__nv_name_map")
                            ? missing + ": "
                                    + log.lines().findFirst().orElseThrow().replaceFirst(".*?error: ", "")
                            : log);
        } else if (answer.entries().get(0).isEmpty()) {
            return Compiled.Rejected.of(Outcome.Phase.COMPILE, missing);
        }
        return new Cubin(answer).binaries().get(0);
    }

    private static String advice(Toolchain compiler, String arch) {
        IntSummaryStatistics known = compiler.architectures().stream()
                .mapToInt(CubinCompiler::number)
                .summaryStatistics();
        String has = "it has " + String.join(", ", compiler.architectures());
        if (!arch.matches("sm_\\d{2,3}[af]?")) {
            return has;
        } else if (number(arch) < known.getMin()) {
            return "it has dropped those before sm_" + known.getMin()
                    + ". Set CUDA_HOME to an older toolkit; CUDA 12 goes back to sm_50.";
        }
        return (number(arch) > known.getMax() ? arch + " is newer than the compiler; " : "") + has
                + ". Set CUDA_HOME to a newer toolkit.";
    }

    private static int number(String arch) {
        return Integer.parseInt(arch.replaceAll("\\D", ""));
    }
}
