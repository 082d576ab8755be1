package dev.warptune.common.sass;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sorts instructions into kinds. One instruction may be of several. */
final class InstructionMix {
    private static final Pattern PREDICATE = Pattern.compile("^@\\S+ ");
    private static final List<Integer> WIDTHS = List.of(8, 16, 32, 64, 128, 256);
    private static final Pattern WIDTH = Pattern.compile("^\\S*\\.[US]?(8|16|64|128|256)[. ]");
    private static final int USUAL_WIDTH = 32;

    /** @param sized whether it is counted apart for each width */
    private record Kind(String name, Pattern pattern, boolean sized) {
        String key(int width) {
            return sized ? name + "_" + width + "_bit" : name;
        }
    }

    private static final List<Kind> KINDS = List.of(
            matching("instructions", ""),
            sized("global_loads", "LDG"),
            sized("global_stores", "STG"),
            // Where the compiler does not know which memory a pointer leads to, as under -G.
            sized("generic_loads", "LD"),
            sized("generic_stores", "ST"),
            opcodes("asynchronous_copies", "LDGSTS|UBLKCP|UTMALDG|UTMASTG"),
            // Bank 3 holds the __constant__ variables. Bank 0, which every kernel reads, holds its arguments.
            matching("constant_reads", "\\bc\\[0x3]"),
            matching("indexed_constant_reads", "\\bc\\[0x3]\\[R\\d"),
            opcodes("shared_loads", "LDS|LDSM"),
            opcodes("shared_stores", "STS|STSM"),
            opcodes("local_loads", "LDL"),
            opcodes("local_stores", "STL"),
            opcodes("texture_reads", "TEX|TLD|TLD4|TXD"),
            opcodes("atomics", "ATOM[GS]?|REDG?"),
            // There is no divide instruction. Every division or remainder by a variable starts with this reciprocal.
            opcodes("divisions", "MUFU\\.RCP(?:64H)?"),
            matching("double_precision", "^D(?:ADD|MUL|FMA|SETP|SET|MNMX|MMA)\\b|^\\S*(?:\\.F64|64H)\\b"),
            opcodes("matrix_operations", "[A-Z]+MMA"),
            opcodes("shuffles", "SHFL"),
            opcodes("barriers", "BAR"),
            opcodes("branches", "BRA|BRXU?|JMP|JMXU?"),
            opcodes("calls", "CALL"));

    private InstructionMix() {}

    static Map<String, Integer> of(List<String> instructions) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        KINDS.forEach(kind -> WIDTHS.forEach(width -> counts.put(kind.key(width), 0)));
        for (String written : instructions) {
            String instruction = PREDICATE.matcher(written).replaceFirst("");
            Matcher width = WIDTH.matcher(instruction);
            int bits = width.find() ? Integer.parseInt(width.group(1)) : USUAL_WIDTH;
            KINDS.stream()
                    .filter(kind -> kind.pattern().matcher(instruction).find())
                    .forEach(kind -> counts.merge(kind.key(bits), 1, Integer::sum));
        }
        return counts;
    }

    private static Kind matching(String name, String pattern) {
        return new Kind(name, Pattern.compile(pattern), false);
    }

    private static Kind opcodes(String name, String opcodes) {
        return matching(name, "^(?:" + opcodes + ")\\b");
    }

    private static Kind sized(String name, String opcode) {
        return new Kind(name, opcodes(name, opcode).pattern(), true);
    }
}
