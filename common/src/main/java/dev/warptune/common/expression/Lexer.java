package dev.warptune.common.expression;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts an expression into names, literals and symbols. */
final class Lexer {
    private static final String DIGITS = "[0-9](?:_?[0-9])*+";
    private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final Pattern NUMBER_LIKE = Pattern.compile("0[xX]\\w*|\\.?[0-9](?:[eE][+-]|[\\w.])*+");
    private static final Pattern INTEGER = Pattern.compile(DIGITS);
    private static final Pattern BASED = Pattern.compile("0[xXoObB](?:_?[0-9a-fA-F])++");
    private static final Pattern REAL = Pattern.compile("(?:D\\.?(?:D)?|\\.D)(?:[eE][+-]?D)?".replace("D", DIGITS));
    private static final Pattern SYMBOL = Pattern.compile("\\*\\*|//|<<|>>|[<>=!]=|&&|\\|\\||[-+*/%&|^~<>()\\[\\]{},]");

    /** @param literal null for a name, a keyword or a symbol */
    record Token(String text, @Nullable Datum literal) {}

    private Lexer() {}

    static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    static List<Token> tokens(String text) throws ExpressionException {
        if (text.length() > Expression.MAX_CHARS) {
            throw new ExpressionException("it is longer than the limit of " + Expression.MAX_CHARS + " characters");
        }
        List<Token> tokens = new ArrayList<>();
        Matcher matcher = NAME.matcher(text);
        int at = 0;
        while (at < text.length()) {
            char first = text.charAt(at);
            if (Character.isWhitespace(first) || Character.isSpaceChar(first)) {
                at++;
            } else {
                Token token = first == '\'' || first == '"' ? string(text, at) : token(text, at, matcher);
                tokens.add(token);
                at += token.text().length();
            }
        }
        return tokens;
    }

    private static Token token(String text, int at, Matcher matcher) throws ExpressionException {
        matcher.region(at, text.length());
        if (matcher.usePattern(NUMBER_LIKE).lookingAt()) {
            return new Token(matcher.group(), number(matcher.group()));
        } else if (matcher.usePattern(NAME).lookingAt()
                || matcher.usePattern(SYMBOL).lookingAt()) {
            return switch (matcher.group()) {
                case "&&" -> throw new ExpressionException("write 'and' for '&&', as in Python");
                case "||" -> throw new ExpressionException("write 'or' for '||', as in Python");
                default -> new Token(matcher.group(), null);
            };
        }
        int found = text.codePointAt(at);
        throw new ExpressionException(
                switch (found) {
                    case '=' -> "write '==' to compare";
                    case '!' -> "write 'not' for '!', as in Python";
                    case '?' -> "write 'a if condition else b' for '?:', as in Python";
                    case '.' -> "there are no attributes or modules, so '.' cannot follow a name";
                    default ->
                        found > ' ' && found < 127
                                ? "unexpected '" + (char) found + "'"
                                : String.format(Locale.ROOT, "unexpected character U+%04X", found);
                });
    }

    private static Token string(String text, int at) throws ExpressionException {
        int end = text.indexOf(text.charAt(at), at + 1);
        if (end < 0) {
            throw new ExpressionException("a quote is not closed");
        }
        String content = text.substring(at + 1, end);
        if (content.contains("\\")) {
            throw new ExpressionException("a string cannot hold a backslash");
        }
        return new Token(text.substring(at, end + 1), new Datum.Text(content));
    }

    private static Datum number(String text) throws ExpressionException {
        String plain = text.replace("_", "");
        if (INTEGER.matcher(text).matches()) {
            BigInteger value = new BigInteger(plain);
            if (plain.startsWith("0") && value.signum() != 0) {
                throw new ExpressionException(
                        text + " starts with a zero; write " + value + ", and no commas within a number");
            }
            return Integers.of(value);
        } else if (REAL.matcher(text).matches()) {
            return new Datum.Real(Double.parseDouble(plain));
        } else if (BASED.matcher(text).matches()) {
            int radix = switch (text.charAt(1)) {
                case 'x', 'X' -> 16;
                case 'o', 'O' -> 8;
                default -> 2;
            };
            if (plain.chars().skip(2).allMatch(digit -> Character.digit(digit, radix) >= 0)) {
                return Integers.of(new BigInteger(plain.substring(2), radix));
            }
        }
        throw new ExpressionException("'" + text + "' is not a number");
    }
}
