package dev.warptune.common.problem;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Suggests the known name that a mistyped one may have meant. */
public final class Spelling {
    private static final int MAX_LISTED = 30;
    private static final int MAX_COMPARED_CHARS = 100;

    private Spelling() {}

    /** The known name that is most like the one typed, if any is like it. */
    public static Optional<String> nearest(String typed, Collection<String> known) {
        String nearest = null;
        int least = Math.max(1, (typed.length() + 1) / 3) + 1;
        if (typed.length() <= MAX_COMPARED_CHARS) {
            for (String candidate : known) {
                int distance = distance(typed.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
                if (distance < least && distance < typed.length()) {
                    nearest = candidate;
                    least = distance;
                }
            }
        }
        return Optional.ofNullable(nearest);
    }

    /** The end of a message: the nearest known name if one is near, or else the known names. */
    public static String advice(String typed, Collection<String> known) {
        Optional<String> nearest = nearest(typed, known);
        if (nearest.isPresent()) {
            return "; did you mean '" + nearest.get() + "'?";
        } else if (known.isEmpty()) {
            return "";
        }
        return "; known: " + known.stream().limit(MAX_LISTED).collect(Collectors.joining(", "))
                + (known.size() > MAX_LISTED ? ", ..." : "");
    }

    /** The edit distance: insertions, deletions, replacements and swaps of neighbours. */
    private static int distance(String a, String b) {
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
