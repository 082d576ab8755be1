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
import java.util.ArrayList;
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
    /** What {@code choice(index)} gives: the tuned choices, and then the other configs that serve in their place. */
    private final List<Entry> entries = new ArrayList<>();

    /** Maps each parameter's name to its identifier. */
    private final Map<String, String> parameters;

    private final Map<String, String> sizes;

    private record Entry(Best tuned, Config config, double timeUs) {}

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
        choices.forEach(choice -> entries.add(new Entry(choice, choice.config(), choice.timeUs())));
        for (Best choice : choices) {
            fallbacks(choice).stream()
                    .filter(fallback -> !fallback.config().equals(choice.config()))
                    .forEach(fallback -> entries.add(new Entry(choice, fallback.config(), fallback.timeUs())));
        }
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
        blanks.put("count", Integer.toString(entries.size()));
        blanks.put("tuned", Integer.toString(choices.size()));
        blanks.put(
                "fallbacks",
                lines(
                        IntStream.range(0, choices.size())
                                .boxed()
                                .filter(index -> !Fallback.needless(choices.get(index), fallbacks(choices.get(index))))
                                .toList(),
                        this::fallback));
        blanks.put("choices", cases(index -> "return " + initializer(entries.get(index)) + ";"));
        blanks.put(
                "distances",
                cases(index -> "return " + distance(entries.get(index).tuned()) + ";"));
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

    private List<Fallback> fallbacks(Best choice) {
        return Fallback.of(choice, size -> "(long long)at_" + sizes.get(size));
    }

    /** The statement that gives the index to use at an untuned size that is nearest to this choice. */
    private String fallback(int index) {
        Best choice = choices.get(index);
        StringBuilder statement = new StringBuilder("    if (found == " + index + ") return ");
        for (Fallback each : fallbacks(choice)) {
            int entry = each.config().equals(choice.config())
                    ? index
                    : entries.indexOf(new Entry(choice, each.config(), each.timeUs()));
            if (each.always()) {
                return statement + Integer.toString(entry) + ";";
            }
            statement.append(each.condition()).append(" ? ").append(entry).append(" : ");
        }
        return statement + "-1;";
    }

    private String initializer(Entry entry) {
        Best choice = entry.tuned();
        String values = parameters.keySet().stream()
                .map(name -> type(name).literal(value(entry.config(), name)))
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
                        entry.timeUs(),
                        Cpp.string(origin));
    }

    /** A choice whose results record no size counts as the furthest from every size. */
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
        return Cpp.Type.of(entries.stream().map(entry -> value(entry.config(), parameter)));
    }

    private String cases(IntFunction<String> statement) {
        return lines(
                IntStream.range(0, entries.size()).boxed().toList(),
                index -> (index == entries.size() - 1 ? "    default: " : "    case " + index + ": ")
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
