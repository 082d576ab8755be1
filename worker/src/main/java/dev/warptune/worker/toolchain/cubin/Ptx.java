package dev.warptune.worker.toolchain.cubin;

import dev.warptune.worker.compile.CompilerProtocol;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What is read from a module's PTX, whichever compiler made it. */
public record Ptx(String text) {
    private static final Pattern GLOBAL = Pattern.compile("\\.global \\.align \\d+ \\.\\w+ ([\\w$]+)");
    private static final Pattern FUNCTION = Pattern.compile("\\.(?:entry|func)\\s+(?:\\([^)]*\\)\\s*)?([\\w$]+)");
    private static final Pattern CALL = Pattern.compile("\\bcall(?:\\.uni)?\\s+(?:\\([^)]*\\)\\s*,\\s*)?([\\w$]+)");

    /** The suffix of the instruction that widens a float. Widening alone is not double arithmetic: printf needs it. */
    private static final String WIDENING = ".f64.f32";

    /** Leaves out the product with pi / 2^65 that sinf and cosf use for huge angles. */
    private static final Pattern DOUBLE_ARITHMETIC = Pattern.compile(
            "\\b(?:add|sub|mul|fma|div|rcp|sqrt|rsqrt)(?:\\.[a-z]+)*\\.f64\\s(?![^;]*0d3BF921FB54442D19)");

    /** @param kernels the kernels' symbols; a symbol that is not a kernel gets an empty declaration */
    public CompilerProtocol.Answer answer(byte[] cubin, String log, List<String> kernels) {
        Map<String, String> bodies = text.contains(WIDENING) ? bodies() : Map.of();
        return new CompilerProtocol.Answer(
                cubin,
                log,
                kernels.stream().map(this::declaration).toList(),
                unused(),
                kernels.stream()
                        .filter(kernel -> promotesFloats(kernel, bodies))
                        .toList());
    }

    private String declaration(String kernel) {
        int start = text.lastIndexOf(".entry " + kernel + "(");
        return start < 0 ? "" : text.substring(start, text.indexOf('{', start));
    }

    private List<String> unused() {
        List<String> unused = new ArrayList<>();
        Matcher declaration = GLOBAL.matcher(text);
        for (int at = text.indexOf(".global ."); at >= 0; at = text.indexOf(".global .", at + 1)) {
            if (declaration.region(at, text.length()).lookingAt()
                    && text.indexOf(declaration.group(1), declaration.end()) < 0) {
                unused.add(declaration.group(1));
            }
        }
        return unused;
    }

    /** A body extends to the next function. A definition follows its prototype, and so replaces it in the map. */
    private Map<String, String> bodies() {
        List<MatchResult> heads = FUNCTION.matcher(text).results().toList();
        Map<String, String> bodies = new HashMap<>();
        for (int i = 0; i < heads.size(); i++) {
            int end = i + 1 < heads.size() ? heads.get(i + 1).start() : text.length();
            bodies.put(heads.get(i).group(1), text.substring(heads.get(i).end(), end));
        }
        return bodies;
    }

    private static boolean promotesFloats(String kernel, Map<String, String> bodies) {
        Set<String> reached = new HashSet<>(List.of(kernel));
        Deque<String> unread = new ArrayDeque<>(reached);
        boolean widens = false;
        boolean computes = false;
        while (!unread.isEmpty()) {
            String body = bodies.getOrDefault(unread.remove(), "");
            widens |= body.contains(WIDENING);
            computes |= DOUBLE_ARITHMETIC.matcher(body).find();
            CALL.matcher(body)
                    .results()
                    .map(call -> call.group(1))
                    .filter(reached::add)
                    .forEach(unread::add);
        }
        return widens && computes;
    }
}
