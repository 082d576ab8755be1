package dev.warptune.coordinator.handover;

import dev.warptune.coordinator.query.Architecture;
import dev.warptune.coordinator.query.Best;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The choices of one architecture, with the architectures that fall back to it.
 *
 * @param number the architecture's number in a header: 90 for sm_90, 0x90a for gfx90a, and a negative one for any other
 * @param first the place of its first choice among all
 * @param choices the largest size first, since the larger size wins a tie
 * @param covered inclusive ranges of architecture numbers
 */
record Group(String arch, int number, int first, List<Best> choices, List<Range> covered) {
    private static final int LAST_NVIDIA = 999;
    private static final int FIRST_AMD = 0x600;
    private static final int LAST_AMD = 0x1fff;

    record Range(int from, int to) {}

    /** The ranges come from the answers of {@code best}, so that a header cannot disagree with that command. */
    static List<Group> of(List<Best> choices, List<String> sizes) {
        Map<String, List<Best>> byArch = new LinkedHashMap<>();
        choices.forEach(choice -> byArch.computeIfAbsent(
                        byArch.keySet().stream()
                                .filter(known -> Architecture.same(known, choice.arch()))
                                .findFirst()
                                .orElse(choice.arch()),
                        arch -> new ArrayList<>())
                .add(choice));
        Map<String, List<Range>> covered = new HashMap<>();
        IntStream.concat(IntStream.rangeClosed(10, LAST_NVIDIA), IntStream.rangeClosed(FIRST_AMD, LAST_AMD))
                .forEach(number -> Architecture.of(
                                number <= LAST_NVIDIA ? "sm_" + number : "gfx" + Integer.toHexString(number))
                        .flatMap(wanted -> wanted.nearestOf(byArch.keySet()))
                        .ifPresent(arch -> extend(covered.computeIfAbsent(arch, none -> new ArrayList<>()), number)));
        Comparator<Best> largestFirst = Comparator.comparing(
                choice -> sizes.stream()
                        .mapToDouble(size -> -extent(choice, size).orElse(1))
                        .toArray(),
                Arrays::compare);
        List<Group> groups = new ArrayList<>();
        int first = 0;
        for (Map.Entry<String, List<Best>> each : byArch.entrySet()) {
            int number =
                    Architecture.of(each.getKey()).map(Architecture::number).orElse(-1 - groups.size());
            groups.add(new Group(
                    each.getKey(),
                    number,
                    first,
                    each.getValue().stream().sorted(largestFirst).toList(),
                    covered.getOrDefault(each.getKey(), List.of(new Range(number, number)))));
            first += each.getValue().size();
        }
        return groups;
    }

    /** Empty if the results do not record this size. */
    static OptionalDouble extent(Best choice, String size) {
        return Stream.ofNullable(choice.size().values().get(size))
                .mapToDouble(value -> Double.parseDouble(value.toString()))
                .findFirst();
    }

    /** A C++ and preprocessor expression that is true for the architectures that this group serves. */
    String covers(String variable) {
        return covered.stream()
                .map(range -> range.from() == range.to()
                        ? variable + " == " + literal(range.from())
                        : "(%1$s >= %2$s && %1$s <= %3$s)"
                                .formatted(variable, literal(range.from()), literal(range.to())))
                .collect(Collectors.joining(" || "));
    }

    static String literal(int number) {
        return number < FIRST_AMD ? Integer.toString(number) : "0x" + Integer.toHexString(number);
    }

    private static void extend(List<Range> ranges, int number) {
        boolean follows = !ranges.isEmpty() && ranges.get(ranges.size() - 1).to() == number - 1;
        ranges.add(new Range(follows ? ranges.remove(ranges.size() - 1).from() : number, number));
    }
}
