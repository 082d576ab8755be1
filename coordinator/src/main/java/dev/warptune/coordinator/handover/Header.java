package dev.warptune.coordinator.handover;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.query.Best;
import dev.warptune.coordinator.query.Cell;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A C++ header that chooses among a campaign's configs as {@code best} does. Its text is in header.h. */
public final class Header {
    private static final Pattern BLANK = Pattern.compile("@(\\w+)@");

    private final List<Group> groups;
    private final List<Best> choices;

    /** Each by its name, to its identifier. */
    private final Map<String, String> parameters;

    private final Map<String, String> sizes;

    private Header(List<Best> unordered) {
        parameters = identifiers(unordered, Best::config);
        sizes = identifiers(unordered, Best::size);
        for (Best choice : unordered) {
            if (choice.config().values().size() < parameters.size()) {
                throw Problem.badInput("the results on " + choice.device() + " have only some of the parameters "
                        + parameters.keySet() + "; choose with --arch, --device or --size, or by a run's id");
            }
        }
        groups = Group.of(unordered, List.copyOf(sizes.keySet()));
        choices = groups.stream().flatMap(group -> group.choices().stream()).toList();
    }

    /** @param choices one for each architecture and size */
    public static String of(String campaign, List<Best> choices) {
        Map<String, String> blanks = new Header(choices).blanks(new Cpp().identifier(campaign));
        try (InputStream template = Objects.requireNonNull(Header.class.getResourceAsStream("header.h"))) {
            return BLANK.matcher(new String(template.readAllBytes(), StandardCharsets.UTF_8))
                    .replaceAll(blank -> Matcher.quoteReplacement(Objects.requireNonNull(blanks.get(blank.group(1)))))
                    .replaceAll("(?m)^ *\n(?= *\n)", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Map<String, String> blanks(String name) {
        List<String> hidden = Stream.concat(Stream.of(name), parameters.values().stream())
                .distinct()
                .toList();
        Cpp others = new Cpp();
        Map<String, String> blanks = new HashMap<>();
        blanks.put("name", name);
        blanks.put("hide", lines(hidden, each -> "#pragma push_macro(\"" + each + "\")\n#undef " + each));
        blanks.put("show", lines(hidden, each -> "#pragma pop_macro(\"" + each + "\")"));
        blanks.put(
                "fields",
                lines(parameters.keySet(), each -> "    " + type(each).spelling + " " + parameters.get(each) + ";"));
        blanks.put(
                "others",
                lines(
                        groups.stream().filter(group -> group.number() < 0).toList(),
                        group -> "constexpr int " + others.identifier("arch_" + group.arch()) + " = " + group.number()
                                + ";"));
        blanks.put("count", Integer.toString(choices.size()));
        blanks.put("choices", cases(index -> "return " + initializer(choices.get(index)) + ";"));
        blanks.put("distances", cases(index -> "return " + distance(choices.get(index)) + ";"));
        blanks.put("calls", cases(index -> "return call(Chosen<" + index + ">{});"));
        blanks.put(
                "sizes",
                sizes.values().stream().map(size -> ", double at_" + size).collect(Collectors.joining()));
        blanks.put("at", sizes.values().stream().map(size -> ", at_" + size).collect(Collectors.joining()));
        blanks.put(
                "arches",
                lines(
                        groups,
                        group ->
                                "    if (" + group.covers("arch") + ") return " + Group.literal(group.number()) + ";"));
        blanks.put("first", Group.literal(groups.get(0).number()));
        blanks.put("defines", Defines.of(groups, parameters, sizes.keySet()));
        return blanks;
    }

    private String initializer(Best choice) {
        String values = parameters.keySet().stream()
                .map(name -> type(name).literal(value(choice.config(), name)))
                .collect(Collectors.joining(", "));
        String origin = Stream.concat(
                                Stream.of(choice.device()),
                                choice.devices().stream().map(Cell::device))
                        .distinct()
                        .collect(Collectors.joining(", "))
                + (choice.importedFrom() == null ? "" : "; imported from " + choice.importedFrom())
                + (choice.replayed() ? "; replayed" : "");
        int arch = groups.stream()
                .filter(group -> group.choices().contains(choice))
                .findFirst()
                .orElseThrow()
                .number();
        return "{{%s}, %s, %s, %s, %s}"
                .formatted(
                        values,
                        Group.literal(arch),
                        Cpp.string(choice.size().toString()),
                        choice.timeUs(),
                        Cpp.string(origin));
    }

    /** Results that do not give a size are the furthest from any. */
    private String distance(Best choice) {
        return sizes.isEmpty()
                ? "1"
                : sizes.entrySet().stream()
                        .map(size -> choice.size().values().containsKey(size.getKey())
                                ? "ratio(at_%s, %s)"
                                        .formatted(
                                                size.getValue(),
                                                Cpp.Type.DOUBLE.literal(value(choice.size(), size.getKey())))
                                : "1e30")
                        .collect(Collectors.joining(" * "));
    }

    private Cpp.Type type(String parameter) {
        return Cpp.Type.of(choices.stream().map(choice -> value(choice.config(), parameter)));
    }

    private String cases(IntFunction<String> statement) {
        return lines(
                IntStream.range(0, choices.size()).boxed().toList(),
                index -> (index == choices.size() - 1 ? "    default: " : "    case " + index + ": ")
                        + statement.apply(index));
    }

    private static Value value(Config config, String name) {
        return Objects.requireNonNull(config.values().get(name));
    }

    private static Map<String, String> identifiers(List<Best> choices, Function<Best, Config> part) {
        Cpp names = new Cpp();
        Map<String, String> identifiers = new LinkedHashMap<>();
        choices.forEach(choice -> part.apply(choice)
                .values()
                .keySet()
                .forEach(name -> identifiers.computeIfAbsent(name, names::identifier)));
        return identifiers;
    }

    private static <T> String lines(Collection<T> items, Function<T, String> line) {
        return items.stream().map(line).collect(Collectors.joining("\n"));
    }
}
