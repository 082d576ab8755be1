package dev.warptune.cli.terminal;

import dev.warptune.coordinator.query.Drift;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Two runs in words. */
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
                    change.ratioInterval().stream().map(Matrix::slowdown).collect(Collectors.joining(" to ")),
                    change.finding().toString());
            notes.addAll(notes(change));
        }
        terminal.print(table + "\n");
        notes.forEach(terminal::print);
        terminal.print((drift.regressed() ? "Regression" : "No regression") + ", at a tolerance of "
                + Matrix.percent(drift.tolerancePercent()) + " beyond the 95% intervals.");
        drift.warnings().forEach(terminal::warning);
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
