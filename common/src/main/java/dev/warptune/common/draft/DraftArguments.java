package dev.warptune.common.draft;

import dev.warptune.common.language.SourceSyntax;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.ElementType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The lines of a draft's {@code arguments} and {@code constants}. */
final class DraftArguments {
    /** The size assumed for an unknown type: enough for most structs. */
    private static final int OPAQUE_BYTES = 32;

    private static final Pattern SYMBOL = Pattern.compile("(?<=^|[;{}])([^;{}]*\\b__constant__\\b[^;{}=]*);");
    private static final Pattern INDEX = Pattern.compile("(?i).*(idx|ind(ex|ices)|perm).*");
    private static final Pattern ASSIGNS =
            Pattern.compile("\\s*(?:\\.\\s*\\w+\\s*)?(?:(=)[^=]|(?:[-+*/%&|^]|<<|>>)=|\\+\\+|--)");

    private final Source source;
    private final SourceFunction kernel;
    private final DraftParameters tunables;
    private final ProblemShape shape;
    private final Types types;

    private enum Use {
        READ,
        WRITTEN,
        /** Given to atomics, which add to what is there. */
        ACCUMULATED,
        UPDATED,
        /** Passed to a function or cast, so that its use cannot be seen here. */
        UNKNOWN
    }

    DraftArguments(Source source, SourceFunction kernel, DraftParameters tunables, ProblemShape shape) {
        this.source = source;
        this.kernel = kernel;
        this.tunables = tunables;
        this.shape = shape;
        types = new Types(source, tunables.chosen());
    }

    List<Line> arguments() {
        List<Line> lines = new ArrayList<>();
        SourceSyntax.Grid grid = source.syntax.grid();
        for (String written : kernel.parameters()) {
            if (grid != null && grid.sharedMemory().matcher("," + written + ",").find()) {
                continue;
            }
            Declarator parameter =
                    types.resolve(Declarator.parse(source.definitions.expand(written, keptNames(written))));
            String name =
                    parameter.name().isEmpty() ? tunables.unused("argument" + (lines.size() + 1)) : parameter.name();
            if (parameter.pointers() > 1) {
                throw refusal(written, "is a pointer to pointers");
            }
            lines.add(parameter.array() ? array(name, parameter) : scalar(name, parameter, written));
        }
        if (lines.isEmpty()) {
            throw Problem.badInput(kernel.name() + " takes no arguments, so it has no output to verify");
        }
        return lines;
    }

    /** The {@code __constant__} symbols that the source uses and does not initialise. */
    List<Line> constants() {
        String code = source.active() + source.inactive();
        Map<String, String> smallest = tunables.all().stream()
                .collect(Collectors.toMap(
                        DraftParameter::name, tunable -> tunable.values().get(0)));
        Map<String, Line> lines = new LinkedHashMap<>();
        for (String declaration :
                SYMBOL.matcher(code).results().map(found -> found.group(1)).toList()) {
            List<String> names = Brackets.split(declaration);
            Declarator first = types.resolve(Declarator.parse(names.get(0)));
            for (int i = 0; i < names.size(); i++) {
                Declarator symbol = i == 0 ? first : Declarator.parse(first.type() + " " + names.get(i));
                boolean used = Pattern.compile("\\b" + symbol.name() + "\\b")
                                .matcher(code)
                                .results()
                                .count()
                        > 1;
                if (used && symbol.pointers() == 0 && !symbol.name().isEmpty()) {
                    lines.putIfAbsent(symbol.name(), constant(symbol, smallest));
                }
            }
        }
        return List.copyOf(lines.values());
    }

    /** Keeps the parameter's name from being expanded, since a constant elsewhere in the file may have that name. */
    private Map<String, String> keptNames(String written) {
        String name = Declarator.parse(written).name();
        return Map.of(name, name);
    }

    private Line array(String name, Declarator parameter) {
        Optional<Types.Layout> known = types.layout(parameter.type());
        Types.Layout layout = known.orElse(new Types.Layout(ElementType.UINT8, OPAQUE_BYTES));
        long lanes = layout.lanes()
                * elements(
                                parameter.extents().stream()
                                        .skip(parameter.pointers() > 0 ? 0 : 1)
                                        .toList(),
                                tunables.chosen())
                        .orElse(1);
        String keys = "name: " + Line.word(name) + ", type: " + layout.element() + ", length: "
                + (lanes == 1 ? "" : lanes + " * ") + shape.items();
        String note = known.isEmpty()
                ? "; " + parameter.type() + " is taken for " + OPAQUE_BYTES + " raw bytes"
                : layout.lanes() > 1 ? "; " + layout.lanes() + " to each " + parameter.type() : "";
        String range = range(name, parameter.type(), layout.element());
        return switch (parameter.constant() ? Use.READ : use(name)) {
            case READ -> new Line("- {" + keys + range + "}", (parameter.constant() ? "const" : "only read") + note);
            case WRITTEN -> new Line("- {" + keys + ", output: true}", "written" + note);
            case ACCUMULATED -> new Line("- {" + keys + ", fill: zeros, output: true}", "written by atomics" + note);
            case UPDATED -> new Line("- {" + keys + range + ", output: true}", "read and written" + note);
            case UNKNOWN ->
                new Line("- {" + keys + range + ", output: true}", "not const, so guessed to be an output" + note);
        };
    }

    private Line scalar(String name, Declarator parameter, String written) {
        ElementType type = types.layout(parameter.type())
                .filter(layout -> layout.lanes() == 1)
                .orElseThrow(() -> refusal(written, "is passed by value and is not one number"))
                .element();
        boolean extent = !type.floating() && type.bytes() >= 4 && ProblemShape.isExtent(name);
        return new Line(
                "- {name: " + Line.word(name) + ", type: " + type + ", value: "
                        + (extent ? shape.n : type.floating() ? "1.5" : "1") + "}",
                extent ? "guessed to be an extent" : "a guess");
    }

    /** Uses the symbol's length in the smallest variant, since every variant gets the same contents. */
    private Line constant(Declarator symbol, Map<String, String> smallest) {
        Optional<Types.Layout> known = types.layout(symbol.type());
        Types.Layout layout = known.orElse(new Types.Layout(ElementType.UINT8, 1));
        OptionalLong count = elements(symbol.extents(), smallest);
        String keys = "name: " + Line.word(symbol.name()) + ", type: " + layout.element();
        if (!symbol.array() && known.isPresent() && layout.lanes() == 1) {
            boolean extent = !layout.element().floating()
                    && layout.element().bytes() >= 4
                    && ProblemShape.isExtent(symbol.name());
            return new Line(
                    "- {" + keys + ", value: "
                            + (extent ? shape.n : layout.element().floating() ? "1.5" : "1") + "}",
                    "a guess");
        }
        return new Line(
                "- {" + keys + ", length: " + count.orElse(1) * layout.lanes()
                        + range("", symbol.type(), layout.element()) + "}",
                count.isPresent() && known.isPresent()
                        ? "random values are a guess"
                        : "its true length could not be worked out");
    }

    private OptionalLong elements(List<String> extents, Map<String, String> values) {
        return source.definitions.number(
                extents.stream().map(extent -> " * (" + extent + ")").collect(Collectors.joining("", "1", "")), values);
    }

    /** Bounds random integers, which over their whole range would overflow or index far outside any array. */
    private String range(String name, String type, ElementType element) {
        if (element.floating()) {
            return "";
        }
        boolean index = element.bytes() >= 4 && INDEX.matcher(name).matches();
        return ", min: 0, max: "
                + (index ? shape.n + " - 1" : type.toLowerCase(Locale.ROOT).endsWith("bool") ? "1" : "63");
    }

    private Use use(String name) {
        String body = kernel.body() + " ";
        Set<Use> uses = EnumSet.noneOf(Use.class);
        for (Matcher mention = Pattern.compile("(?<![.\\w])" + name + "\\b\\s*").matcher(body); mention.find(); ) {
            int end = mention.end();
            while (end < body.length() && body.charAt(end) == '[') {
                end = Brackets.close(body, end) + 1;
            }
            String before = body.substring(Math.max(0, mention.start() - 24), mention.start())
                    .stripTrailing();
            Matcher assigns = ASSIGNS.matcher(body).region(end, body.length());
            if (before.matches("(?s).*atomic\\w+\\s*\\(\\s*&?")) {
                uses.add(Use.ACCUMULATED);
            } else if (end == mention.end() || before.matches("(?s).*([(,=)]\\s*&|\\+\\+|--)")) {
                uses.add(Use.UNKNOWN);
            } else {
                uses.add(!assigns.lookingAt() ? Use.READ : assigns.group(1) != null ? Use.WRITTEN : Use.UPDATED);
            }
        }
        if (uses.contains(Use.ACCUMULATED)) {
            uses.remove(Use.WRITTEN);
        }
        // An array that the baseline never uses may still be used by another variant.
        return uses.isEmpty() || uses.contains(Use.UNKNOWN)
                ? Use.UNKNOWN
                : uses.size() == 1 ? uses.iterator().next() : Use.UPDATED;
    }

    private Problem refusal(String parameter, String cause) {
        return Problem.badInput(
                "the parameter '" + parameter.replaceAll("\\s+", " ") + "' of " + kernel.name() + " " + cause
                        + ", and a campaign passes only arrays and numbers. Write a kernel that takes those and calls this one's code");
    }
}
