package dev.warptune.cli.terminal;

import dev.warptune.common.outcome.Status;
import dev.warptune.coordinator.history.Pick;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.query.Best;
import dev.warptune.coordinator.query.CampaignStatus;
import dev.warptune.coordinator.query.TargetStatus;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Prints the status of one run, or the answer of {@code best}. */
public final class Summary {
    private static final int TIES_SHOWN = 3;

    private Summary() {}

    public static void print(Terminal terminal, CampaignStatus status) {
        terminal.print(status.name() + " (" + status.id() + "): " + status.state());
        status.waiting().forEach(what -> terminal.print("waiting for " + what));
        for (TargetStatus target : status.targets()) {
            terminal.print("\n"
                    + Words.target(
                            target.device(), target.arch(), target.size(), target.replayed(), target.importedFrom())
                    + ": " + counts(target));
            if (!target.warmFrom().isEmpty()) {
                terminal.print(
                        "  The search started from the results on " + String.join("; ", target.warmFrom()) + ".");
            }
            Pick best = target.best();
            if (best != null) {
                terminal.print((picks(target, best) + "\n" + conclusion(target, best, status.objective()))
                        .indent(2)
                        .stripTrailing());
                terminal.print(Checks.lines(Objects.requireNonNullElse(best.checked(), List.of()), best.unchecked())
                        .indent(2)
                        .stripTrailing());
            }
            target.failures().forEach(failure -> terminal.print("  " + failure(failure, target.counts())));
            target.warnings().forEach(warning -> terminal.print("  warning: " + warning));
        }
    }

    public static void printStops(Terminal terminal, CampaignStatus status) {
        status.targets().stream()
                .map(TargetStatus::stop)
                .filter(Objects::nonNull)
                .distinct()
                .forEach(stop -> terminal.print("\n" + stop.message()));
    }

    /** The first line is the config alone, for scripts. */
    public static void print(Terminal terminal, Best best) {
        terminal.print(best.config().toString());
        terminal.print("%s (95%%: %s) on %s%s"
                .formatted(
                        Words.time(best.timeUs()),
                        Words.interval(best.intervalUs()),
                        Words.target(best.device(), best.arch(), best.size(), best.replayed(), best.importedFrom()),
                        best.ties().isEmpty()
                                ? ""
                                : "; tied with " + best.ties().size() + " more"));
        Choices.explain(terminal, best);
        terminal.print(Checks.lines(best.checked(), best.unchecked()));
        best.warnings().forEach(terminal::warning);
    }

    public static void printTimings(Terminal terminal, Map<String, Double> seconds) {
        Table table = new Table("phase", "seconds (phases overlap)");
        seconds.forEach((phase, time) -> table.add(phase, String.format(Locale.ROOT, "%.2f", time)));
        terminal.print("\n" + table);
    }

    static String failure(TargetRecord.Failure first, Map<Status, Long> counts) {
        return "%s %s, first %s: %s"
                .formatted(
                        Words.count(counts.getOrDefault(first.status(), 0L)),
                        first.status(),
                        first.config(),
                        Words.firstLine(first.message()));
    }

    private static String counts(TargetStatus target) {
        Long planned = target.planned();
        return Words.count(target.done())
                + (planned == null || planned == target.done() ? "" : " of " + Words.count(planned))
                + " variants, " + Words.count(target.counts().getOrDefault(Status.PASSED, 0L)) + " passed"
                + (target.reused() == 0 ? "" : ", " + Words.count(target.reused()) + " taken from the store");
    }

    private static Table picks(TargetStatus target, Pick best) {
        List<String> metrics = List.copyOf(best.metrics().keySet());
        Table table =
                new Table(Stream.concat(Stream.of("", "config", "time", "95% interval", "energy"), metrics.stream())
                        .toArray(String[]::new));
        BiConsumer<String, Pick> add = (role, pick) -> table.add(Stream.concat(
                        Stream.of(
                                role,
                                pick.config().toString(),
                                Words.time(pick.timeUs()),
                                Words.interval(pick.intervalUs()),
                                pick.energyUj() == null ? "" : Words.figure(pick.energyUj()) + " uJ"),
                        metrics.stream()
                                .map(name -> Optional.ofNullable(pick.metrics().get(name))
                                        .map(Words::figure)
                                        .orElse("")))
                .toArray(String[]::new));
        add.accept(target.finalists() > 0 ? "best" : "leader", best);
        target.ties().stream().limit(TIES_SHOWN).forEach(tie -> add.accept("tie", tie));
        Optional.ofNullable(target.baseline()).ifPresent(baseline -> add.accept("baseline", baseline));
        return table;
    }

    private static String conclusion(TargetStatus target, Pick best, String objective) {
        Pick baseline = target.baseline();
        if (target.finalists() == 0) {
            return "No final round has confirmed the leader.";
        }
        String ties = target.ties().isEmpty()
                ? ""
                : "Of " + target.finalists() + " finalists, " + target.ties().size()
                        + " more cannot be told from the best.";
        if (baseline == null) {
            return ties;
        } else if (!objective.equals("time")) {
            return "By " + objective + ", the best is " + (target.fasterThanBaseline() ? "" : "no ")
                    + "better than the baseline. " + ties;
        } else if (!target.fasterThanBaseline()) {
            return "The best is no faster than the baseline. " + ties;
        }
        return String.format(
                Locale.ROOT, "Speed-up over the baseline: %.2fx. %s", baseline.timeUs() / best.timeUs(), ties);
    }
}
