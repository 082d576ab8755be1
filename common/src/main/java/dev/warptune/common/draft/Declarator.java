package dev.warptune.common.draft;

import dev.warptune.common.syntax.Text;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One declared name: a parameter of a function or a template, or a variable.
 *
 * @param type its words, without qualifiers
 * @param name empty if it has none
 * @param extents the expression in each pair of square brackets
 * @param initial what follows its equals sign, or empty
 */
record Declarator(String type, String name, int pointers, List<String> extents, boolean constant, String initial) {
    private static final Pattern QUALIFIER = Pattern.compile(
            "\\b(?:const|volatile|restrict|__restrict(?:__)?|register|static|struct|enum|__grid_constant__|__device__|__constant__)\\b"
                    + "|\\b(?:__align__|alignas)\\s*\\([^)]*\\)|\\[\\[.*?]]|\\b(?:cuda::)?std::");
    private static final Pattern EXTENT = Pattern.compile("\\[([^]]*)]");
    private static final Pattern NAMED = Pattern.compile("(.*[\\s>])([A-Za-z_]\\w*)");
    private static final Set<String> KEYWORDS = Set.of("int", "long", "short", "char", "double");

    static Declarator parse(String written) {
        String[] sides = written.split("=", 2);
        // Only a const before the star says that the elements are read-only.
        boolean constant = Text.words(sides[0].split("\\*", 2)[0]).contains("const");
        String bare = QUALIFIER.matcher(sides[0]).replaceAll(" ");
        List<String> extents =
                EXTENT.matcher(bare).results().map(extent -> extent.group(1)).toList();
        bare = EXTENT.matcher(bare).replaceAll("");
        int pointers = (int) bare.chars().filter(c -> c == '*' || c == '&').count();
        String words = bare.replaceAll("[*&()\\s]+", " ").strip();
        Matcher named = NAMED.matcher(words);
        boolean hasName = named.matches() && !KEYWORDS.contains(named.group(2));
        return new Declarator(
                hasName ? named.group(1).strip() : words,
                hasName ? named.group(2) : "",
                pointers,
                extents,
                constant,
                sides.length > 1 ? sides[1].strip() : "");
    }

    boolean array() {
        return pointers > 0 || !extents.isEmpty();
    }
}
