package dev.warptune.common.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Writes random expressions, mostly without brackets, so that precedence is put to the test too. */
final class Generator {
    private static final String[] NUMBERS =
            ("0 1 2 3 4 5 7 8 10 32 255 1_024 0x1F 0b101 0o17 2147483648 9007199254740993"
                            + " 9223372036854775807 18446744073709551616 n x True False")
                    .split(" ");
    private static final String[] REALS = "0.0 0.1 .5 2. 2.5 1e3 1e-3 9007199254740992.0 1e308 half".split(" ");

    private final Random random;
    private final List<String> loopNames = new ArrayList<>();

    Generator(long seed) {
        random = new Random(seed);
    }

    String any(int depth) {
        return switch (random.nextInt(12)) {
            case 0 -> sequence(depth);
            case 1 -> text();
            case 2, 3, 4 -> condition(depth);
            default -> number(depth);
        };
    }

    /** Of integers alone, as most constraints are. */
    String constraint(int depth) {
        return switch (depth <= 0 ? 0 : random.nextInt(5)) {
            case 0, 1 -> integer(depth) + comparison() + integer(depth);
            case 2 -> "not (" + (random.nextBoolean() ? integer(depth) : constraint(depth - 1)) + ")";
            default -> constraint(depth - 1) + pick(" and ", " or ") + constraint(depth - 1);
        };
    }

    private String integer(int depth) {
        return depth <= 0 || random.nextInt(3) == 0
                ? pick("0", "1", "2", "3", "7", "n", "n", "x", "x", "2147483647")
                : "(" + integer(depth - 1) + pick(" + ", " - ", " * ", " // ", " % ") + integer(depth - 1) + ")";
    }

    private String number(int depth) {
        if (depth <= 0) {
            return !loopNames.isEmpty() && random.nextBoolean()
                    ? loopNames.get(random.nextInt(loopNames.size()))
                    : pick(random.nextInt(6) == 0 ? REALS : NUMBERS);
        }
        int less = depth - 1 - random.nextInt(2);
        return switch (random.nextInt(16)) {
            case 0 -> pick("-", "-", "+", "~") + number(less);
            case 1 -> "(" + number(less) + ")";
            case 2 -> "(" + (random.nextInt(8) == 0 ? any(less) : condition(less)) + ")";
            case 3 -> number(less) + pick(" & ", " | ", " ^ ") + number(less);
            case 4 -> "((" + number(less) + ")" + pick(" << ", " >> ") + pick("0", "3", "40", "-1", "1 + 2") + ")";
            case 5 -> "(" + pick("", "-") + number(0) + " ** " + pick("0", "2", "3", "-1", "-2", "2 ** 2", "2.0") + ")";
            case 6 -> pick("abs", "int", "round", "ceil", "floor", "bool") + "((" + number(less) + ") + 0)";
            case 7 -> pick("min", "max", "ceil_div") + "(" + number(less) + ", " + number(less) + ")";
            case 8 -> pick("min", "max", "sum", "len", "any", "all") + "(" + sequence(less) + ")";
            case 9 -> "(" + sequence(less) + ")[" + pick("0", "1", "-1", "True", "5") + "]";
            case 10 -> pick("sum", "any", "all", "max") + "(" + loop(less) + ")";
            default -> number(less) + pick(" + ", " - ", " * ", " / ", " // ", " % ", " // -", " % -") + number(less);
        };
    }

    private String condition(int depth) {
        int less = depth - 1 - random.nextInt(2);
        return switch (depth <= 0 ? 0 : random.nextInt(10)) {
            case 0, 1 -> number(less) + comparison() + number(less);
            case 2 -> number(less) + comparison() + number(less) + comparison() + number(less);
            case 3 -> "not " + any(less);
            case 4, 5 -> any(less) + pick(" and ", " or ") + any(less);
            case 6 -> any(less) + " if (" + condition(less) + ") else " + any(less);
            case 7 -> number(less) + pick(" in ", " not in ") + sequence(less);
            case 8 -> sequence(less) + comparison() + sequence(less);
            default ->
                text() + (random.nextBoolean() ? " in " : comparison()) + (random.nextInt(5) == 0 ? "1" : text());
        };
    }

    private String sequence(int depth) {
        int less = depth - 1 - random.nextInt(2);
        return switch (random.nextInt(depth <= 0 ? 4 : 8)) {
            case 0 -> "[" + number(less) + ", " + number(less) + pick("", ",", ", 2") + "]";
            case 1 -> "(" + number(less) + pick(",", ", 1", ", 1, 2") + ")";
            case 2 -> "range(" + pick("0", "5", "1, 9", "x, 6, 3", "8, x, -4", "3, 1", "1, 5, 0", "half") + ")";
            case 3 -> pick("[]", "()", "[1, 2]", "[1.0, 2, 0]", "list(range(3))");
            case 4 -> "list(" + sequence(less) + ") + " + sequence(less);
            case 5 -> "(" + sequence(less) + ") * " + pick("0", "2", "-1", "True");
            default -> "[" + loop(less) + "]";
        };
    }

    private String loop(int depth) {
        StringBuilder clauses = new StringBuilder();
        int outer = loopNames.size();
        do {
            String name = "v" + loopNames.size();
            clauses.append(" for ").append(name).append(" in ").append(sequence(depth - 1));
            loopNames.add(name);
            clauses.append(random.nextInt(3) == 0 ? " if (" + condition(depth - 1) + ")" : "");
        } while (random.nextInt(5) == 0);
        String element = number(depth);
        loopNames.subList(outer, loopNames.size()).clear();
        return element + clauses;
    }

    private String text() {
        return pick("word", "'shared'", "\"l1\"", "''", "'ha' + 'r'", "'a' * 2", "word[1]", "max('b', word)");
    }

    private String comparison() {
        return pick(" < ", " <= ", " > ", " >= ", " == ", " != ");
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
