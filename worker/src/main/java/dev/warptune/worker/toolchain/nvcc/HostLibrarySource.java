package dev.warptune.worker.toolchain.nvcc;

import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.workload.Formal;
import dev.warptune.worker.compile.CompileUnit;
import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.compile.CompilerProtocol;
import dev.warptune.worker.compile.Elf;
import dev.warptune.worker.compile.GeneratedCall;
import dev.warptune.worker.compile.Image;
import dev.warptune.worker.source.Resource;
import dev.warptune.worker.toolchain.cubin.CubinCompiler;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The source of a library that calls a campaign's host functions, and what nvcc's answer to it means. */
final class HostLibrarySource {
    private static final String ARGUMENTS = Resource.text(HostLibrarySource.class, "host-arguments.cu");
    private static final String CALL = Resource.text(HostLibrarySource.class, "host-call.cu");
    private static final String QUESTION = "#define WARPTUNE_ANSWER __attribute__((visibility(\"default\")))\n";
    private static final Pattern UNDEFINED = Pattern.compile("undefined reference to [`']([^']*)'");

    private HostLibrarySource() {}

    static String call(List<Formal> formals) {
        return GeneratedCall.arguments(formals, Map.of()) + (formals.isEmpty() ? "" : ", ") + "warptune_stream";
    }

    static String question(String probe) {
        return QUESTION + probe;
    }

    static String text(CompileUnit unit) {
        return unit.wanted().get(0).call().startsWith(QUESTION)
                ? CubinCompiler.followed(unit)
                : "#include <exception>\n" + unit.tree().unit(unit.config()) + "\n" + ARGUMENTS
                        + GeneratedCall.text(unit.wanted(), CALL);
    }

    static Compiled read(CompilerProtocol.Answer answer, CompileUnit unit) {
        if (!answer.compiled()) {
            return rejection(answer.log(), unit);
        }
        Image image = new Image(answer.image());
        return GeneratedCall.binaries(
                unit,
                image,
                image.hash(),
                new Elf(answer.image())
                        .variables().stream()
                                .filter(variable -> variable.name().startsWith("warptune_"))
                                .map(variable -> new Compiled.Variable(variable.name(), variable.size(), false, false))
                                .toList());
    }

    private static Compiled rejection(String wholeLog, CompileUnit unit) {
        Matcher undefined = UNDEFINED.matcher(wholeLog);
        if (undefined.find()) {
            return Compiled.Rejected.of(
                    Outcome.Phase.COMPILE,
                    undefined.group() + "; if a library has it, name that in the options, as -lcublas or -lcuda");
        }
        String log = CubinCompiler.fromFirstError(wholeLog);
        if (!log.startsWith("warptune-call")) {
            return Compiled.Rejected.of(Outcome.Phase.COMPILE, log);
        }
        String function = GeneratedCall.blamed(unit, log);
        String cause = log.lines().findFirst().orElseThrow().replaceFirst(".*?error: ", "");
        if (cause.contains("is undefined") || cause.contains("has no member")) {
            return Compiled.Rejected.of(
                    Outcome.Phase.COMPILE, unit.tree().kernel().source() + " has no function named " + function);
        } else if (cause.contains("__global__")) {
            return Compiled.Rejected.of(
                    Outcome.Phase.COMPILE,
                    function + " is a kernel, but 'call: host' needs a host function that launches it");
        }
        return Compiled.Rejected.of(
                Outcome.Phase.ARGUMENTS,
                "the campaign's arguments, and then a cudaStream_t, do not fit " + function + ": "
                        + cause.replace("warptune_host::warptune_", ""));
    }
}
