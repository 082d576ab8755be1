package dev.warptune.worker.toolchain.cc;

import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Formal;
import dev.warptune.common.workload.Kernel;
import dev.warptune.common.workload.Struct;
import dev.warptune.worker.compile.CompileUnit;
import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.compile.Compiler;
import dev.warptune.worker.compile.CompilerProcess;
import dev.warptune.worker.compile.CompilerProtocol;
import dev.warptune.worker.compile.Elf;
import dev.warptune.worker.compile.Image;
import dev.warptune.worker.compile.Pointees;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.Resource;
import dev.warptune.worker.source.SourceTree;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Builds a shared library from a C source and a generated call to its function. */
public final class CCompiler implements Compiler {
    /** C has no bfloat16, and some compilers no float16. call.c uses integers for them, so integers are tried first. */
    private static final List<ElementType> POINTEES = List.of(
            ElementType.INT16,
            ElementType.INT32,
            ElementType.INT64,
            ElementType.FLOAT32,
            ElementType.FLOAT64,
            ElementType.FLOAT16);

    private static final String ENTRY = "warptune_call";
    private static final String PRELUDE = Resource.text(CCompiler.class, "prelude.c");
    private static final String CALL = Resource.text(CCompiler.class, "call.c");
    private static final Pattern FIRST_ERROR = Pattern.compile("(?m)^(.*?):\\d+(?::\\d+)?: (?:fatal )?error: (.*)");
    private static final Pattern ABOUT_THE_CALL =
            Pattern.compile("(too (many|few) arguments|passing argument \\d|incompatible|static.assert).*");

    @Override
    public String name() {
        return "cc";
    }

    @Override
    public Class<?> process() {
        return SystemCc.class;
    }

    @Override
    public SourceTree.Rules sourceRules() {
        return new SourceTree.Rules(true, false);
    }

    @Override
    public String call(List<Formal> formals) {
        return call(formals, Map.of());
    }

    /** C cannot report a parameter's type, so this compiles calls with each pointer type until one fits. */
    @Override
    public Map<Integer, ElementType> pointees(
            List<Formal> formals, Map<Integer, ElementType> given, Pointees.Probe probe)
            throws DeviceFault, InterruptedException {
        Map<Integer, ElementType> found = new TreeMap<>();
        if (probe.compile(call(formals, given)) instanceof Compiled.Binary) {
            return found;
        }
        for (Map.Entry<Integer, ElementType> pointer : given.entrySet()) {
            for (ElementType type : Stream.concat(Stream.of(pointer.getValue()), POINTEES.stream())
                    .toList()) {
                if (probe.compile(call(formals, Map.of(pointer.getKey(), type))) instanceof Compiled.Binary) {
                    found.put(pointer.getKey(), type);
                    break;
                }
            }
        }
        return found;
    }

    /**
     * The arguments in the words of call.c.
     *
     * @param typed the pointers that must be of a certain type, by their place; any type fits the others
     */
    private static String call(List<Formal> formals, Map<Integer, ElementType> typed) {
        StringJoiner call = new StringJoiner(", ");
        int word = 0;
        for (int i = 0; i < formals.size(); i++) {
            Formal formal = formals.get(i);
            Struct struct = formal.struct();
            if (struct != null) {
                call.add("WARPTUNE_STRUCT(" + word + ", " + struct.type() + ", " + struct.bytes() + ", "
                        + struct.alignment() + ")");
            } else if (formal.arguments().get(0) instanceof Argument.Scalar scalar) {
                call.add("WARPTUNE_SCALAR(" + word + ", warptune_" + scalar.type() + ")");
            } else {
                call.add((typed.containsKey(i) ? "(warptune_" + typed.get(i) + "*)" : "") + "WARPTUNE_ARRAY(" + word
                        + ")");
            }
            word += formal.words();
        }
        return call.toString();
    }

    @Override
    public Compiled compile(CompileUnit unit, CompilerProcess process)
            throws CompilerProcess.Lost, DeviceFault, InterruptedException {
        SourceTree tree = unit.tree();
        Kernel kernel = tree.kernel();
        String function = tree.function(unit.config());
        List<String> options = new ArrayList<>(List.of("-O2", "-fPIC", "-shared"));
        options.addAll(
                List.of("-iquote", Path.of(kernel.source()).resolveSibling(".").toString()));
        options.addAll(tree.includeOptions());
        options.addAll(kernel.options());
        // Make an undefined symbol a link error, and let the source's own names override those of the C library.
        options.addAll(List.of("-lm", "-Wl,-z,defs", "-Wl,-Bsymbolic"));
        String text = PRELUDE + tree.unit(unit.config())
                + "\n#define WARPTUNE_FUNCTION " + function.replace('\n', ' ')
                + "\n#define WARPTUNE_ARGUMENTS " + unit.call() + "\n" + CALL;

        CompilerProtocol.Answer answer = process.ask(
                new CompilerProtocol.Request(tree.root().toString(), kernel.source(), text, options, List.of()),
                unit.limit());
        if (!answer.compiled()) {
            return rejection(answer.log(), function, kernel);
        }
        Elf elf = new Elf(answer.image());
        List<Compiled.Variable> variables = elf.variables().stream()
                .map(variable -> {
                    boolean writable = variable.section().writable();
                    return new Compiled.Variable(variable.name(), variable.size(), writable, writable);
                })
                .toList();
        return new Compiled.Binary(
                new Image(answer.image()),
                ENTRY,
                elf.digest(elf.sections().stream(), ""),
                null,
                variables,
                Compiled.Spills.NONE,
                false);
    }

    private static Compiled rejection(String log, String function, Kernel kernel) {
        Matcher error = FIRST_ERROR.matcher(log);
        if (!error.find()) {
            int undefined = Math.max(0, log.indexOf("undefined reference"));
            return Compiled.Rejected.of(Outcome.Phase.COMPILE, log.substring(undefined));
        } else if (error.group(2).contains("undeclared") && error.group(2).contains("'" + function + "'")) {
            return Compiled.Rejected.of(Outcome.Phase.COMPILE, kernel.source() + " has no function named " + function);
        } else if (error.group(1).equals("warptune-call")
                && ABOUT_THE_CALL.matcher(error.group(2)).matches()) {
            return Compiled.Rejected.of(
                    Outcome.Phase.ARGUMENTS,
                    "the campaign's arguments do not fit " + function + ": "
                            + error.group(2).replace("warptune_function", function));
        }
        // Start at the first error, because a summary shows only a message's first line.
        return Compiled.Rejected.of(Outcome.Phase.COMPILE, log.substring(error.start()));
    }
}
