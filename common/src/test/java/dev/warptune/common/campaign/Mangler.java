package dev.warptune.common.campaign;

import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Seeded damage to JSON: mostly values of the wrong kind, which get past a parser and into the code behind it. */
final class Mangler {
    private static final Pattern TOKEN = Pattern.compile("\"[^\"]*\"|[\\w.+-]+|\\[[^\\[\\]{}]*]|\\{[^\\[\\]{}]*}");
    private static final List<String> VALUES = List.of(
            "null",
            "true",
            "[]",
            "{}",
            "[null]",
            "[[1]]",
            "{\"a\": null}",
            "\"\"",
            "\"../x\"",
            "\"\\u0000\"",
            "\"é\"",
            "0",
            "-1",
            "0.5",
            "1e999999999",
            "1e-999999999",
            "9223372036854775808",
            "\"9**9**9\"",
            "NaN",
            "",
            ",",
            "\"");

    private final Random random;

    Mangler(long seed) {
        random = new Random(seed);
    }

    String mangle(String json) {
        int from = random.nextInt(json.length());
        List<MatchResult> tokens = TOKEN.matcher(json).results().toList();
        MatchResult token = random.nextBoolean()
                ? tokens.get(random.nextInt(tokens.size()))
                : Pattern.compile("(?<=: )(?:\"[^\"]*\"|[\\w.+-]+)")
                        .matcher(json)
                        .results()
                        .filter(found -> found.start() >= from)
                        .findFirst()
                        .orElse(tokens.get(0));
        return json.substring(0, token.start())
                + VALUES.get(random.nextInt(VALUES.size()))
                + json.substring(token.end());
    }
}
