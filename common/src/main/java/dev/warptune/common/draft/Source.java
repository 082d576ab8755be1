package dev.warptune.common.draft;

import dev.warptune.common.language.SourceSyntax;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.syntax.Text;
import dev.warptune.common.workload.Language;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file and the headers beside it, with each {@code #if} decided as it will be for the baseline. */
final class Source {
    private static final int MAX_BYTES = 16 << 20;
    private static final int MAX_FILES = 200;
    private static final Pattern DIRECTIVE = Pattern.compile("\\s*#\\s*(\\w+)\\s*(.*)");
    private static final Pattern DEFINITION = Pattern.compile("(\\w+)(\\()?(.*)");
    private static final Pattern DEFINED = Pattern.compile("defined\\s*(?:\\(\\s*(\\w+)\\s*\\)|(\\w+))");
    private static final Pattern LITERAL = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.[^']*+)'");
    private static final Pattern FLAG = Pattern.compile("([A-Z][A-Z0-9_]*)_([a-z]\\w*)");
    private static final Pattern HEADER = Pattern.compile("[\"<]([^\">\\p{Cntrl}]+)[\">].*");
    private static final Pattern CONSTANT = Pattern.compile("\\bconst(?:expr)?\\s[\\w\\s]*?(\\w+)\\s*=([^;{]+);");

    final SourceSyntax syntax;
    final Definitions definitions = new Definitions();

    /** Macros that the file defines only if they are undefined, with their default values. */
    final Map<String, String> defaults = new LinkedHashMap<>();

    /** Macros whose value an {@code #if} reads and that nothing defines. */
    final Set<String> tested = new LinkedHashSet<>();

    /** Macros that the file requires: it has an {@code #error} for when they are undefined. */
    final Set<String> required = new LinkedHashSet<>();

    /** Undefined macros that are only tested for being defined, as by {@code #ifdef}. */
    final Set<String> switches = new LinkedHashSet<>();

    /** Parameters whose values are words, found from flags such as {@code MODE_shared}. The baseline has the first. */
    final Map<String, List<String>> worded = new LinkedHashMap<>();

    final Set<String> everDefined = new HashSet<>();
    final Set<String> libraryHeaders = new LinkedHashSet<>();

    private final Set<Path> files = new HashSet<>();
    private final StringBuilder active = new StringBuilder();
    private final StringBuilder inactive = new StringBuilder();
    private final StringBuilder counts = new StringBuilder();
    private final StringBuilder conditions = new StringBuilder();
    private final Deque<Branch> branches = new ArrayDeque<>();

    /**
     * @param settled whether this or an earlier branch of the {@code #if} is taken, or none can be
     * @param missing the macro that must be undefined for this branch to be taken, if any
     */
    private record Branch(boolean taken, boolean settled, String missing) {}

    Source(Path file, Language language) throws IOException {
        syntax = language.dialect().syntax();
        syntax.predefined().forEach(definitions::define);
        everDefined.addAll(syntax.predefined().keySet());
        read(file);
        CONSTANT.matcher(active)
                .results()
                .forEach(found -> definitions.define(found.group(1), "(" + found.group(2) + ")"));
        switches.removeIf(name -> everDefined.contains(name) || required.contains(name) || tested.contains(name));
    }

    /** The code that is compiled for the baseline, without directives, comments or literals. */
    String active() {
        return active.toString();
    }

    /** The operand of every {@code #pragma unroll} that the baseline has. */
    String unrollCounts() {
        return counts.toString();
    }

    /** The code in the branches that the baseline does not take. */
    String inactive() {
        return inactive.toString();
    }

    /** The expression of every {@code #if}, with each {@code defined} test replaced by 1. */
    String conditions() {
        return conditions.toString();
    }

    private void read(Path file) throws IOException {
        if (files.size() >= MAX_FILES || !files.add(file.toRealPath())) {
            return;
        } else if (Files.size(file) > MAX_BYTES) {
            throw Problem.badInput(file + " is past the limit of 16 MiB for a source");
        }
        byte[] content = Files.readAllBytes(file);
        if (Text.isUtf16(content)) {
            throw Problem.badInput(file + Text.NOT_UTF_8);
        }
        for (String line :
                Text.code(Text.decode(content)).replace("\\\n", " ").lines().toList()) {
            Matcher directive = DIRECTIVE.matcher(line);
            if (directive.matches()) {
                follow(directive.group(1), directive.group(2).strip(), file);
            } else {
                (taken() ? active : inactive)
                        .append(LITERAL.matcher(line).replaceAll("\"\""))
                        .append('\n');
            }
        }
    }

    private void follow(String directive, String rest, Path file) throws IOException {
        switch (directive) {
            case "if" -> open(rest);
            case "ifdef" -> open("defined " + rest);
            case "ifndef" -> open("!defined " + rest);
            case "elif", "else" -> {
                Branch before = branches.poll();
                boolean taken = before != null && (directive.equals("else") || holds(rest)) && !before.settled;
                branches.push(new Branch(taken, taken || before == null || before.settled, ""));
            }
            case "endif" -> branches.poll();
            case "define" -> define(DEFINITION.matcher(rest));
            case "undef" -> {
                if (taken()) {
                    definitions.undefine(rest);
                }
            }
            case "error" -> {
                if (taken() && !missing().isEmpty()) {
                    required.add(missing());
                }
            }
            case "include" -> include(HEADER.matcher(rest), file);
            case "pragma" -> {
                if (rest.matches("(GCC\\s+)?unroll\\s.*")) {
                    (taken() ? counts : inactive)
                            .append(rest.substring(rest.indexOf("unroll") + "unroll".length()))
                            .append(";\n");
                }
            }
            default -> {}
        }
    }

    private void open(String condition) {
        boolean taken = holds(condition) && taken();
        Matcher absent = DEFINED.matcher(condition.replaceFirst("^!\\s*", ""));
        boolean onAbsence = condition.startsWith("!") && absent.matches();
        branches.push(new Branch(taken, taken || !taken(), onAbsence ? named(absent) : ""));
    }

    private boolean holds(String condition) {
        conditions.append(DEFINED.matcher(condition).replaceAll("1")).append('\n');
        String plain = DEFINED.matcher(condition).replaceAll(found -> {
            boolean defined = definitions.text(named(found)).isPresent();
            if (!defined && !DraftParameter.belongsToALibrary(named(found))) {
                switches.add(named(found));
            }
            return defined ? "1" : "0";
        });
        Map<String, String> unknown = new HashMap<>();
        Text.WORD.matcher(plain).results().map(word -> word.group()).forEach(name -> {
            if (definitions.text(name).isEmpty()) {
                unknown.put(name, "0");
                if (!DraftParameter.belongsToALibrary(name)
                        && !everDefined.contains(name)
                        && !plain.contains("__has_")) {
                    assume(name);
                    unknown.remove(name);
                }
            }
        });
        return definitions.number(plain, unknown).orElse(1) != 0;
    }

    /** Defines an undefined macro that a condition reads, with the value that the baseline will have. */
    private void assume(String name) {
        Matcher flag = FLAG.matcher(name);
        if (flag.matches()) {
            List<String> words = worded.computeIfAbsent(flag.group(1), parameter -> new ArrayList<>());
            definitions.define(name, words.isEmpty() ? "1" : "0");
            words.add(flag.group(2));
        } else {
            tested.add(name);
            definitions.define(name, DraftParameter.tested(name, conditions()).baseline());
        }
    }

    private void define(Matcher definition) {
        if (!definition.matches()) {
            return;
        }
        String name = definition.group(1);
        String text = definition.group(3).strip();
        everDefined.add(name);
        if (taken() && definition.group(2) == null) {
            definitions.define(name, text);
            // A macro that is defined as nothing is an include guard, not a default.
            if (name.equals(missing()) && !text.isEmpty() && !DraftParameter.belongsToALibrary(name)) {
                defaults.put(name, text);
            }
        }
    }

    private void include(Matcher header, Path from) throws IOException {
        if (taken() && header.matches()) {
            Path local = from.resolveSibling(header.group(1));
            if (Files.isRegularFile(local)) {
                read(local);
            } else {
                libraryHeaders.add(header.group(1));
            }
        }
    }

    private boolean taken() {
        return branches.isEmpty() || branches.element().taken;
    }

    private String missing() {
        return branches.isEmpty() ? "" : branches.element().missing;
    }

    private static String named(MatchResult defined) {
        return defined.group(defined.group(1) != null ? 1 : 2);
    }
}
