package dev.warptune.coordinator.advice;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.space.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Values of one parameter at which no variant passes and some give wrong results, where other values do pass. */
final class WrongByParameter {
    /** In a partly measured space, few results can fit a rule by chance. Needs this many wrong and this many passed. */
    private static final int ENOUGH_OF_A_SAMPLE = 8;

    /** The highest accepted probability that the failures at the suspect values are all due to other parameters. */
    private static final double CHANCE = 1e-4;

    private static final int MOST_LISTED = 3;

    private final Parameter parameter;
    private final List<Value> good = new ArrayList<>();
    private final List<Value> bad = new ArrayList<>();
    private long passes;
    private long explained;
    private long unexplained;
    private long fewestAtABadValue = Long.MAX_VALUE;

    private WrongByParameter(Parameter parameter, Marginal marginal) {
        this.parameter = parameter;
        for (int value = 0; value < parameter.values().size(); value++) {
            if (marginal.passed(value) > 0) {
                good.add(parameter.values().get(value));
                passes += marginal.passed(value);
                unexplained += marginal.wrong(value);
            } else if (marginal.wrong(value) > 0) {
                bad.add(parameter.values().get(value));
                explained += marginal.wrong(value);
                fewestAtABadValue = Math.min(fewestAtABadValue, marginal.wrong(value));
            }
        }
    }

    static Stream<String> warnings(Evidence evidence) {
        Evidence.Measured measured = evidence.measured();
        if (measured == null) {
            return Stream.empty();
        }
        List<Parameter> parameters = evidence.instance().space().parameters();
        List<WrongByParameter> suspects = IntStream.range(0, parameters.size())
                .mapToObj(place -> new WrongByParameter(
                        parameters.get(place), measured.census().marginal(place)))
                .filter(suspect -> suspect.convincing(measured.whole()))
                .filter(suspect -> suspect.rule(evidence.instance().size()).isPresent())
                .toList();
        // If one parameter explains every wrong result, other suspects are only tied to it by a constraint.
        boolean settled = suspects.stream().anyMatch(suspect -> suspect.unexplained == 0);
        return suspects.stream()
                .filter(suspect -> !settled || suspect.unexplained == 0)
                .map(
                        suspect ->
                                suspect.rule(evidence.instance().size()).orElseThrow() + " fails (" + suspect.explained
                                        + " wrong results). "
                                        + (measured.census().nearlyRight() >= suspect.explained
                                                ? "That may be only rounding, as when they sum in another order"
                                                : "Fix the kernel or, if it is meant only for the other values, say so in a constraint"));
    }

    private boolean convincing(boolean whole) {
        double elsewhere = (double) unexplained / (unexplained + passes);
        return !good.isEmpty()
                && explained > 1
                && (whole
                        || (Math.min(explained, passes) >= ENOUGH_OF_A_SAMPLE
                                && Math.pow(elsewhere, (double) explained) < CHANCE));
    }

    private Optional<String> rule(Config size) {
        Optional<String> pattern = bad.size() > 1 && parameter.values().stream().allMatch(Value.Int.class::isInstance)
                ? NumberProperty.separating(numbers(good), numbers(bad), size)
                : Optional.empty();
        if (pattern.isPresent() || bad.size() > MOST_LISTED || fewestAtABadValue < 2) {
            return pattern.map(words -> "every " + parameter.name() + " " + words);
        }
        return Optional.of("every variant with "
                + bad.stream().map(value -> parameter.name() + "=" + value).collect(Collectors.joining(" or ")));
    }

    private static long[] numbers(List<Value> values) {
        return values.stream()
                .mapToLong(value -> ((Value.Int) value).value())
                .sorted()
                .toArray();
    }
}
