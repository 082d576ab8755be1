package dev.warptune.cli.terminal;

import dev.warptune.coordinator.explain.Influence;
import dev.warptune.coordinator.explain.Interaction;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Describes the effects of parameters. Each method returns an empty text when there is nothing to say. */
final class Effects {
    private static final int VALUES_SHOWN = 16;
    private static final int STEPS_AMONG_MORE = 5;

    /** Below this factor, a parameter's effects in different combinations cancel out on average. */
    private static final double TYPICALLY_NONE = 1.02;

    private static final int INTERACTIONS_SHOWN = 5;

    private Effects() {}

    static String parameters(List<Influence> parameters) {
        Table table = new Table("parameter", "share", "worst/best", "worst at winner", "finding");
        for (Influence influence : parameters) {
            boolean matters = influence.finding() == Influence.Finding.MATTERS;
            table.add(
                    influence.parameter(),
                    matters ? Words.percent(influence.share()) : "",
                    matters ? Words.factor(influence.factor()) : "",
                    matters ? Words.optional(influence.factorAtWinner(), Words::factor) : "",
                    finding(influence));
        }
        return parameters.isEmpty() ? "" : table.toString();
    }

    static String interactions(List<Interaction> interactions) {
        StringJoiner lines = new StringJoiner("\n");
        interactions.stream()
                .limit(INTERACTIONS_SHOWN)
                .forEach(pair -> lines.add("%s and %s interact (share %s): %s spans %s, and %s."
                        .formatted(
                                pair.first(),
                                pair.second(),
                                Words.percent(pair.share()),
                                pair.second(),
                                described(pair, pair.strongest()),
                                described(pair, pair.weakest()))));
        if (interactions.size() > INTERACTIONS_SHOWN) {
            lines.add("--json has " + (interactions.size() - INTERACTIONS_SHOWN) + " weaker pairs.");
        }
        return lines.toString();
    }

    static String values(List<Influence> parameters) {
        Table table = new Table("value", "typical", "best", "at winner", "registers", "at winner", "spills", "failed");
        StringBuilder omissions = new StringBuilder();
        for (Influence influence : parameters) {
            if (influence.finding() == Influence.Finding.MATTERS
                    || influence.changesRegisters()
                    || influence.values().stream().anyMatch(level -> level.passed() == 0)) {
                shown(influence.values()).forEach(level -> add(table, influence, level));
                if (influence.values().size() > VALUES_SHOWN) {
                    omissions.append("\n%s has %s values; --json has them all."
                            .formatted(
                                    influence.parameter(),
                                    Words.count(influence.values().size())));
                }
            }
        }
        return table.toString() + omissions;
    }

    private static String finding(Influence influence) {
        String registers = influence.changesRegisters() ? "; changes registers" : "";
        return switch (influence.finding()) {
                    case MATTERS ->
                        influence.factor() < TYPICALLY_NONE ? "matters, but only in some combinations" : "matters";
                    case UNCLEAR -> "too few results to tell";
                    case FOLLOWS -> "cannot be told from " + influence.follows() + ", which settles its value";
                    case NO_EFFECT -> "no effect on time beyond the noise";
                    case SAME_PROGRAM -> "does nothing: same machine code and launch";
                    case ONE_VALUE -> "only one value passed";
                }
                + registers;
    }

    private static String described(Interaction pair, Interaction.Case at) {
        return "%s at %s=%s (typically best: %s)"
                .formatted(Words.factor(at.factor()), pair.first(), at.when(), at.best());
    }

    private static void add(Table table, Influence influence, Influence.Level level) {
        Influence.Registers registers = influence.changesRegisters() ? level.registers() : null;
        boolean fitted = influence.finding() == Influence.Finding.MATTERS;
        table.add(
                influence.parameter() + "=" + level.value(),
                fitted ? Words.optional(level.factor(), Words::factor) : "",
                Words.optional(level.bestUs(), Words::time),
                Words.optional(level.atWinnerUs(), Words::time),
                Words.optional(
                        registers, used -> used.least() + (used.most() == used.least() ? "" : " to " + used.most())),
                Words.optional(registers, used -> Objects.toString(used.atWinner(), "")),
                Words.optional(
                        level.registers(),
                        used -> used.mostSpillBytes() == 0 ? "" : "up to " + used.mostSpillBytes() + " B"),
                level.failed() == 0
                        ? ""
                        : Words.count(level.failed()) + " of " + Words.count(level.failed() + level.passed()));
    }

    /** Shortens a long list to the fastest value, the slowest, the first that never passed, and evenly spaced ones. */
    private static List<Influence.Level> shown(List<Influence.Level> levels) {
        if (levels.size() <= VALUES_SHOWN) {
            return levels;
        }
        Set<Integer> places = new TreeSet<>();
        List<Integer> passed = IntStream.range(0, levels.size())
                .filter(place -> levels.get(place).passed() > 0)
                .boxed()
                .toList();
        passed.stream()
                .min(Comparator.comparing(
                        place -> Objects.requireNonNull(levels.get(place).bestUs())))
                .ifPresent(places::add);
        passed.stream()
                .max(Comparator.comparing(
                        place -> Objects.requireNonNull(levels.get(place).factor())))
                .ifPresent(places::add);
        IntStream.range(0, levels.size())
                .filter(place -> levels.get(place).passed() == 0)
                .findFirst()
                .ifPresent(places::add);
        int steps = STEPS_AMONG_MORE;
        IntStream.rangeClosed(0, steps).forEach(step -> places.add(step * (levels.size() - 1) / steps));
        return places.stream().map(levels::get).toList();
    }
}
