package dev.warptune.common.campaign.files;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a C or CUDA file may include. No condition is evaluated, since any variant may take any branch; listing an extra
 * file costs at most a needless measurement.
 *
 * @param computed whether a macro gives the name of some header
 * @param macroLines the text from which such a name could be put together
 */
record Directives(List<Include> includes, boolean computed, List<String> macroLines) {
    private static final String GAP = "(?:[ \\t]|/\\*.{0,200}?\\*/)*+";
    private static final String INCLUDE = "#" + GAP + "(?:include(?:_next)?|import|embed)\\b" + GAP;
    private static final Pattern SPLICE = Pattern.compile("\\\\[ \\t]*+\\R");
    private static final Pattern NAMED = Pattern.compile("(?:" + INCLUDE + "|__has_include(?:_next)?\\s*+\\(\\s*+)"
            + "(?:\"([^\"\\r\\n]{1,4096}+)\"|<([^<>\\r\\n]{1,4096}+)>)");
    private static final Pattern MACRO_LINE = Pattern.compile(
            "(?m)^\\uFEFF?" + GAP + "(?:(" + INCLUDE + ")|#" + GAP + "define\\b" + GAP + ")([A-Za-z_].*)");

    record Include(String name, boolean quoted) {}

    static Directives of(byte[] file) {
        String whole = new String(file, StandardCharsets.UTF_8);
        // Keep only directive lines: the patterns would take seconds over a large table of numbers.
        String text = (whole.indexOf('\\') < 0 ? whole : SPLICE.matcher(whole).replaceAll(""))
                .lines()
                .filter(line -> line.contains("#") || line.contains("__has_include"))
                .collect(Collectors.joining("\n"));
        List<Include> includes = new ArrayList<>();
        for (Matcher named = NAMED.matcher(text); named.find(); ) {
            boolean quoted = named.group(1) != null;
            includes.add(new Include(named.group(quoted ? 1 : 2), quoted));
        }
        boolean computed = false;
        List<String> macroLines = new ArrayList<>();
        for (Matcher line = MACRO_LINE.matcher(text); line.find(); ) {
            computed |= line.group(1) != null;
            macroLines.add(line.group(2));
        }
        return new Directives(includes, computed, macroLines);
    }
}
