package dev.warptune.common.syntax;

import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What can be read off C or CUDA source without preprocessing it. */
public final class Text {
    public static final Pattern WORD = Pattern.compile("\\b[A-Za-z_]\\w*");

    private static final Pattern COMMENT_OR_LITERAL = Pattern.compile(
            "\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]|\\\\.[^'\\n]*+)'|//(?:[^\\\\\\n]++|\\\\.)*+|/\\*.*?\\*/",
            Pattern.DOTALL);

    /** Code pasted from a web page has no-break spaces, which are invisible but which a compiler refuses. */
    private static final char NO_BREAK_SPACE = '\u00a0';

    private static final Pattern NO_BREAK_SPACE_OR_TEXT =
            Pattern.compile("(" + NO_BREAK_SPACE + ")|" + COMMENT_OR_LITERAL.pattern(), Pattern.DOTALL);
    private static final Pattern CONDITIONAL = Pattern.compile("(?m)^[ \\t]*#[ \\t]*(if|endif)");

    /** The end of a message that starts with the name of a UTF-16 file. */
    public static final String NOT_UTF_8 = " is UTF-16 text, which compilers cannot read; save it as UTF-8";

    private Text() {}

    /** Judges by the byte-order mark, which Windows always writes. */
    public static boolean isUtf16(byte[] file) {
        return file.length > 1 && Set.of(0xfffe, 0xfeff).contains((file[0] & 0xff) << 8 | (file[1] & 0xff));
    }

    /** Without a byte-order mark, with plain spaces between tokens, and with every line ended by a newline. */
    public static String decode(byte[] file) {
        String text =
                new String(file, StandardCharsets.UTF_8).replace("\r\n", "\n").replace('\r', '\n');
        if (text.indexOf(NO_BREAK_SPACE) >= 0) {
            text = NO_BREAK_SPACE_OR_TEXT.matcher(text).replaceAll(found -> found.group(1) != null ? " " : "$0");
        }
        return (text.startsWith("\uFEFF") ? text.substring(1) : text) + "\n";
    }

    /** The text with spaces for its comments, so that every other character keeps its place. */
    public static String code(String text) {
        StringBuilder code = new StringBuilder(text);
        Matcher token = COMMENT_OR_LITERAL.matcher(text);
        while (token.find()) {
            for (int i = token.start(); text.charAt(token.start()) == '/' && i < token.end(); i++) {
                code.setCharAt(i, text.charAt(i) == '\n' ? '\n' : ' ');
            }
        }
        return code.toString();
    }

    public static Set<String> words(String code) {
        return WORD.matcher(code).results().map(word -> word.group()).collect(Collectors.toCollection(HashSet::new));
    }

    /** The offsets that lie between an {@code #if} and its {@code #endif}. */
    public static BitSet conditional(String code) {
        BitSet inside = new BitSet();
        Matcher directive = CONDITIONAL.matcher(code);
        int depth = 0;
        int opened = 0;
        while (directive.find()) {
            if (directive.group(1).equals("if")) {
                opened = depth++ == 0 ? directive.start() : opened;
            } else if (--depth == 0) {
                inside.set(opened, directive.end());
            }
        }
        return inside;
    }
}
