package dev.warptune.coordinator.advice;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;

/** A property that some whole numbers have and others lack. */
record NumberProperty(String words, LongPredicate holds) {
    /**
     * The first rule, of those that kernels often assume, that holds for every bad number and no good one.
     *
     * @param good ascending, and at least one
     */
    static Optional<String> separating(long[] good, long[] bad, Config size) {
        long least = good[0];
        long most = good[good.length - 1];
        long factor = Arrays.stream(good)
                .mapToObj(BigInteger::valueOf)
                .reduce(BigInteger.ZERO, BigInteger::gcd)
                .longValue();
        // A single good number fits too many rules by chance, so only a threshold is trusted then.
        boolean several = good.length > 1;
        List<NumberProperty> rules = new ArrayList<>();
        if (several) {
            rules.add(new NumberProperty(
                    "that is not a power of two", number -> number < 1 || Long.bitCount(number) != 1));
        }
        rules.add(new NumberProperty("above " + most, number -> number > most));
        rules.add(new NumberProperty("below " + least, number -> number < least));
        if (several) {
            rules.add(new NumberProperty("that is not a multiple of " + factor, number -> number % factor != 0));
            size.values().forEach((name, value) -> {
                if (value instanceof Value.Int whole) {
                    rules.add(new NumberProperty(
                            "that does not divide " + name, number -> number == 0 || whole.value() % number != 0));
                }
            });
        }
        return rules.stream()
                .filter(rule -> Arrays.stream(bad).allMatch(rule.holds)
                        && Arrays.stream(good).noneMatch(rule.holds))
                .map(NumberProperty::words)
                .findFirst();
    }
}
