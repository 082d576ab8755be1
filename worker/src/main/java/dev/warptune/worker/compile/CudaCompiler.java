package dev.warptune.worker.compile;

import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.workload.Kernel;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.Bundling;
import dev.warptune.worker.source.Resource;
import dev.warptune.worker.source.SourceTree;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds cubins with NVRTC, or with nvcc for a kernel that asks for it. */
final class CudaCompiler implements Compiler {
    private static final Pattern NAMES_ARCHITECTURE =
            Pattern.compile("-arch\\b.*|--gpu-architecture\\b.*|-gencode\\b.*|--generate-code\\b.*");
    private static final Pattern FIRST_ERROR = Pattern.compile("(?m)^.*\\b(error|fatal)\\b[^:\\n]*:.*");
    /** Errors that a fuller built-in header would not cure. */
    private static final Pattern CERTAIN =
            Pattern.compile("#error directive|static assertion|^ptxas|cannot open source");

    private static final String REPORT = "--ptxas-options=-v";

    private static final String PRELUDE = Resource.text(CudaCompiler.class, "prelude.cu");
    private static final String ENTRY = Resource.text(CudaCompiler.class, "entry.cu");

    private final Set<SourceTree> needFullHeader = ConcurrentHashMap.newKeySet();
    private @Nullable Toolchain nvcc;

    /** Looked for when first wanted, and again until it is found. */
    synchronized Toolchain nvcc() throws DeviceFault, InterruptedException {
        if (nvcc == null) {
            nvcc = NvccSearch.find(System.getenv(), Toolkit.USUAL_HOME);
        }
        return nvcc;
    }

    void forget(SourceTree tree) {
        needFullHeader.remove(tree);
    }

    @Override
    public Compiled compile(CompileUnit unit, CompilerProcess process)
            throws CompilerProcess.Lost, DeviceFault, InterruptedException {
        String function = unit.tree().function(unit.config());
        Kernel kernel = unit.tree().kernel();
        return read(
                kernel.nvcc() ? askNvcc(unit, function, process) : askNvrtc(unit, function, process), kernel, function);
    }

    private CompilerProtocol.Answer askNvcc(CompileUnit unit, String function, CompilerProcess process)
            throws CompilerProcess.Lost, DeviceFault, InterruptedException {
        String text = PRELUDE + followed(unit, function) + ENTRY;
        return process.ask(request(unit, text, List.of(), false).forNvcc(nvcc().location()), unit.limit());
    }

    private CompilerProtocol.Answer askNvrtc(CompileUnit unit, String name, CompilerProcess process)
            throws CompilerProcess.Lost, DeviceFault, InterruptedException {
        SourceTree tree = unit.tree();
        String text = unit.call().isEmpty() ? tree.unit(unit.config()) : followed(unit, name);
        List<String> function = List.of(name);
        boolean minimal = !needFullHeader.contains(tree);
        CompilerProtocol.Answer answer = process.ask(request(unit, text, function, minimal), unit.limit());
        if (!answer.compiled() && !FIRST_ERROR.matcher(answer.log()).find()) {
            // The assembler's report takes the place of its errors in the log.
            answer = process.ask(request(unit, text, function, minimal).without(REPORT), unit.limit());
        } else if (!answer.compiled()
                && minimal
                && !CERTAIN.matcher(fromFirstError(answer.log())).find()) {
            answer = process.ask(request(unit, text, function, false), unit.limit());
            if (answer.compiled()) {
                needFullHeader.add(tree);
            }
        }
        return answer;
    }

    private static String followed(CompileUnit unit, String function) {
        return unit.tree().unit(unit.config()) + "\n#define WARPTUNE_FUNCTION " + function + "\n" + unit.call();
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

    @Override
    public Optional<List<Compiled>> compileTogether(List<CompileUnit> units, CompilerProcess process)
            throws CompilerProcess.Lost, DeviceFault, InterruptedException {
        CompileUnit first = units.get(0);
        SourceTree tree = first.tree();
        String text = tree.bundling()
                .orElseThrow()
                .unit(units.stream().map(CompileUnit::config).toList());
        List<String> functions = IntStream.range(0, units.size())
                .mapToObj(i -> Bundling.NAMESPACE + i + "::"
                        + tree.function(units.get(i).config()))
                .toList();
        CompilerProtocol.Answer answer =
                process.ask(request(first, text, functions, !needFullHeader.contains(tree)), first.limit());
        if (!answer.compiled() || answer.entries().contains("")) {
            return Optional.empty();
        }
        return Optional.of(new Cubin(answer)).filter(Cubin::laidOutAsIfAlone).map(Cubin::binaries);
    }

    private static CompilerProtocol.Request request(
            CompileUnit unit, String text, List<String> functions, boolean minimal) {
        Kernel kernel = unit.tree().kernel();
        List<String> options = new ArrayList<>(kernel.options());
        if (options.stream().noneMatch(NAMES_ARCHITECTURE.asMatchPredicate())) {
            options.add("--gpu-architecture=" + unit.arch());
        }
        if (minimal && !options.contains(Nvrtc.MINIMAL)) {
            options.add(Nvrtc.MINIMAL);
        }
        options.add(REPORT);
        options.addAll(unit.tree().includeOptions());
        return new CompilerProtocol.Request(unit.tree().root().toString(), kernel.source(), text, options, functions);
    }

    /** A message's first line is the one that a summary shows. */
    private static String fromFirstError(String log) {
        Matcher error = FIRST_ERROR.matcher(log);
        return error.find() ? log.substring(error.start()) : log;
    }
}
