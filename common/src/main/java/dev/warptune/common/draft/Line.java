package dev.warptune.common.draft;

import dev.warptune.common.json.Json;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A line of YAML, and the comment that says where it came from. */
record Line(String text, String comment) {
    private static final Pattern PLAIN = Pattern.compile("(?!(?i:null)$)-?\\w[\\w./-]*");
    private static final int WIDEST_ALIGNED = 80;

    /** The text as a YAML value, quoted if necessary. */
    static String word(String text) {
        return PLAIN.matcher(text).matches() ? text : new String(Json.write(text), StandardCharsets.UTF_8);
    }

    /** Empty if there are no lines. */
    static String section(String key, String comment, List<Line> lines) {
        int width = lines.stream()
                .mapToInt(line -> line.text.length())
                .filter(length -> length <= WIDEST_ALIGNED)
                .max()
                .orElse(0);
        return lines.isEmpty()
                ? ""
                : lines.stream()
                        .map(line -> "  " + line.padded(width))
                        .collect(Collectors.joining("", new Line(key + ":", comment).padded(0), ""));
    }

    String padded(int width) {
        return comment.isEmpty()
                ? text + "\n"
                : text + " ".repeat(Math.max(0, width - text.length())) + "  # " + comment.replaceAll("\\s+", " ")
                        + "\n";
    }
}
