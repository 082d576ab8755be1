package dev.warptune.cli.terminal;

import dev.warptune.cli.gate.Judgement;
import dev.warptune.coordinator.query.Drift;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Prints the comparison of two runs, or of a campaign with its gate file. */
public final class Changes {
    private Changes() {}

    public static void print(Terminal terminal, Drift drift) {
        Table table = new Table("device", "size", "before", "after", "ratio", "interval", "finding");
        Set<String> notes = new LinkedHashSet<>();
        for (Drift.Change change : drift.changes()) {
            table.add(
                    change.device(),
                    change.size().toString(),
                    Words.optional(
                            change.before(), winner -> Words.time(winner.best().timeUs())),
                    Words.optional(
                            change.after(), winner -> Words.time(winner.best().timeUs())),
                    Words.optional(change.ratio(), Matrix::slowdown),
                    interval(change.ratioInterval()),
                    change.finding().toString());
            notes.addAll(notes(change));
        }
        terminal.print(table + "\n");
        notes.forEach(terminal::print);
        terminal.print((drift.regressed() ? "Regression" : "No regression") + ", at a tolerance of "
                + Matrix.percent(drift.tolerancePercent()) + " beyond the 95% intervals.");
        drift.warnings().forEach(terminal::warning);
    }

    public static void print(Terminal terminal, Judgement judgement) {
        Table table = new Table("device", "size", "saved", "today", "ratio", "interval", "finding");
        Map<String, List<String>> failures = new LinkedHashMap<>();
        for (Judgement.Change change : judgement.changes()) {
            table.add(
                    change.device(),
                    change.size().toString(),
                    Words.optional(change.before(), Changes::time),
                    Words.optional(change.after(), Changes::time),
                    Words.optional(change.ratio(), Matrix::slowdown),
                    interval(change.ratioInterval()),
                    change.finding().toString());
            if (change.message() != null) {
                failures.computeIfAbsent(change.message(), message -> new ArrayList<>())
                        .add((change.device() + " " + change.size()).strip());
            }
        }
        terminal.print(table + "\n");
        failures.forEach((message, places) -> terminal.print(
                places.get(0) + (places.size() == 1 ? "" : ", and " + (places.size() - 1) + " more") + ": " + message));
        terminal.print(
                judgement.regressed()
                        ? "The gate fails. To accept an intended change, run it with --write and commit the file."
                        : "The gate passes: the same outputs, and no slower by more than "
                                + Matrix.percent(judgement.tolerancePercent()) + ".");
        judgement.warnings().forEach(terminal::warning);
    }

    private static String time(Judgement.Side side) {
        return Words.optional(side.timeUs(), Words::time);
    }

    private static String interval(List<Double> ratios) {
        return ratios.stream().map(Matrix::slowdown).collect(Collectors.joining(" to "));
    }

    private static List<String> notes(Drift.Change change) {
        Drift.Winner before = change.before();
        Drift.Winner after = change.after();
        String place = (change.device() + " " + change.size()).strip();
        if (before == null || after == null) {
            return change.finding() == Drift.Finding.BROKEN
                    ? List.of(place + ": no variant passes any more.")
                    : List.of();
        }
        List<String> notes =
                new ArrayList<>(List.of("From the run " + before.campaign() + " to " + after.campaign() + "."));
        if (!before.driver().equals(after.driver())) {
            notes.add(change.device() + ": the driver went from " + before.driver() + " to " + after.driver() + ".");
        }
        if (!before.compiler().equals(after.compiler())) {
            notes.add(change.device() + ": the compiler went from " + before.compiler() + " to " + after.compiler()
                    + ".");
        }
        if (!before.best().config().equals(after.best().config())) {
            notes.add(place + ": the best is now " + after.best().config() + ". The earlier one, "
                    + before.best().config() + ", is now " + Words.optional(change.earlierWinner(), Matrix::cell)
                    + ".");
        }
        return notes;
    }
}
