package dev.warptune.cli.terminal;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The checks that an answer has passed, and those that could not be made, in words. */
final class Checks {
    private Checks() {}

    /** A line for those that were passed, and one for each reason why others were not made. */
    static String lines(List<String> checked, Map<String, String> unchecked) {
        Map<String, List<String>> byReason = new LinkedHashMap<>();
        unchecked.forEach((check, why) ->
                byReason.computeIfAbsent(why, absent -> new ArrayList<>()).add(check));
        return Stream.concat(
                        Stream.of("checked: " + (checked.isEmpty() ? "nothing" : String.join(", ", checked))),
                        byReason.entrySet().stream()
                                .map(each -> "not checked: " + String.join(", ", each.getValue()) + " ("
                                        + Words.firstLine(each.getKey()) + ")"))
                .collect(Collectors.joining("\n"));
    }
}
