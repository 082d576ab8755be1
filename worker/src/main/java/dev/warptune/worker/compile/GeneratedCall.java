package dev.warptune.worker.compile;

import dev.warptune.common.Internal;
import dev.warptune.common.content.Hash;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Formal;
import dev.warptune.common.workload.Struct;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Calls of a source's functions that are compiled with it, so that the compiler checks the arguments. A toolchain
 * defines the macros that are used here, and has a text for one call.
 */
@Internal
public final class GeneratedCall {
    /** The file that an error in a call is reported under. */
    private static final Pattern FILE = Pattern.compile("warptune-call-(\\d+)");

    private GeneratedCall() {}

    /** The symbol that calls the function at this place. */
    public static String entry(int place) {
        return "warptune_call" + (place == 0 ? "" : "_" + place);
    }

    /** @param typed the pointers that must be of a certain type, by their place; any type fits the others */
    public static String arguments(List<Formal> formals, Map<Integer, ElementType> typed) {
        StringJoiner call = new StringJoiner(", ");
        int word = 0;
        for (int i = 0; i < formals.size(); i++) {
            Formal formal = formals.get(i);
            Struct struct = formal.struct();
            Argument argument = formal.arguments().get(0);
            if (struct != null) {
                call.add("WARPTUNE_STRUCT(" + word + ", " + struct.type() + ", " + struct.bytes() + ", "
                        + struct.alignment() + ")");
            } else if (argument instanceof Argument.Scalar) {
                call.add("WARPTUNE_SCALAR(" + word + ", warptune_" + argument.type() + ")");
            } else if (argument.pointsToElements()) {
                call.add((typed.containsKey(i) ? "(warptune_" + typed.get(i) + "*)" : "") + "WARPTUNE_ARRAY(" + word
                        + ")");
            } else {
                call.add("WARPTUNE_BYTES(" + word + ", " + formal.bytes() + ")");
            }
            word += formal.words();
        }
        return call.toString();
    }

    /** @param call defines WARPTUNE_ENTRY as a call of WARPTUNE_FUNCTION with WARPTUNE_ARGUMENTS */
    public static String text(List<CompileUnit.Wanted> wanted, String call) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < wanted.size(); i++) {
            text.append("\n#undef WARPTUNE_ENTRY\n#undef WARPTUNE_FUNCTION\n#undef WARPTUNE_ARGUMENTS")
                    .append("\n#define WARPTUNE_ENTRY " + entry(i))
                    .append("\n#define WARPTUNE_FUNCTION "
                            + wanted.get(i).function().replace('\n', ' '))
                    .append("\n#define WARPTUNE_ARGUMENTS " + wanted.get(i).call())
                    .append("\n#line 1 \"warptune-call-" + i + "\"\n")
                    .append(call);
        }
        return text.toString();
    }

    /** The function whose call a compiler's log mentions first, or else the first function. */
    public static String blamed(CompileUnit unit, String log) {
        Matcher file = FILE.matcher(log);
        return unit.functions()
                .get(
                        file.find()
                                ? Math.min(
                                        Integer.parseInt(file.group(1)),
                                        unit.wanted().size() - 1)
                                : 0);
    }

    /** One binary for each call, all with the code of the whole image. */
    public static Compiled.Binary binaries(
            CompileUnit unit, Image image, Hash code, List<Compiled.Variable> variables) {
        return Compiled.Binary.of(IntStream.range(0, unit.wanted().size())
                .mapToObj(i -> new Compiled.Binary(image, entry(i), code, null, variables, Compiled.Spills.NONE, false))
                .toList());
    }
}
