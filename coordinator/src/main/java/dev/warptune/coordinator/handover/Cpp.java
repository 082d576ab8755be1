package dev.warptune.coordinator.handover;

import dev.warptune.common.config.Value;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Escapes users' names and text, so that they cannot change the meaning of the generated C++. */
final class Cpp {
    /** Reserved: C++20 and preprocessor keywords, the header's own names, and macros that nvcc redefines each pass. */
    private static final Set<String> TAKEN =
            Set.of(("alignas alignof and and_eq asm auto bitand bitor bool break case catch"
                            + " char char8_t char16_t char32_t class compl concept const consteval constexpr constinit const_cast"
                            + " continue co_await co_return co_yield decltype default delete do double dynamic_cast else enum"
                            + " explicit export extern false float for friend goto if inline int long mutable namespace new noexcept"
                            + " not not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires"
                            + " return short signed sizeof static static_assert static_cast struct switch template this"
                            + " thread_local throw true try typedef typeid typename typeof union unsigned using virtual void"
                            + " volatile wchar_t while xor xor_eq defined Config linux unix")
                    .split(" "));

    /** Types, qualified names and arithmetic: nothing that ends a line or a statement, or opens a comment or a string. */
    private static final Pattern TOKENS = Pattern.compile("(?!.*(/[/*]|_Pragma|<%|%>))[\\w :<>,.*/+()&-]*");

    private final Set<String> given = new HashSet<>();

    /** Returns an identifier that was not returned before: the name itself where possible. */
    String identifier(String name) {
        String plain = name.replaceAll("\\W", "_");
        String identifier = plain.matches("(|\\d.*|__.*|_[A-Z].*|WARPTUNE_.*)") ? "p" + plain : plain;
        while (TAKEN.contains(identifier) || !given.add(identifier)) {
            identifier += "_";
        }
        return identifier;
    }

    /** Escapes in three-digit octal, which cannot absorb the next character. A "?" is escaped, against trigraphs. */
    static String string(String text) {
        StringBuilder literal = new StringBuilder("\"");
        for (byte each : text.getBytes(StandardCharsets.UTF_8)) {
            boolean plain = each >= ' ' && each <= '~' && "\"\\?".indexOf(each) < 0;
            literal.append(plain ? String.valueOf((char) each) : "\\%03o".formatted(each & 0xff));
        }
        return literal.append('"').toString();
    }

    /** A macro's body: the text as it was tuned, or a string literal unless it is safely an expression or a type. */
    static String tokens(String text) {
        return TOKENS.matcher(text).matches() ? text : string(text);
    }

    enum Type {
        BOOL("bool"),
        INT("int"),
        LONG("long long"),
        DOUBLE("double"),
        TEXT("const char*");

        final String spelling;

        Type(String spelling) {
            this.spelling = spelling;
        }

        /** The narrowest type that holds all the values. */
        static Type of(Stream<Value> values) {
            return values.map(Type::of).max(Comparator.naturalOrder()).orElseThrow();
        }

        private static Type of(Value value) {
            if (value instanceof Value.Int whole) {
                return whole.value() == (int) whole.value() ? INT : LONG;
            }
            return value instanceof Value.Bool ? BOOL : value instanceof Value.Real ? DOUBLE : TEXT;
        }

        String literal(Value value) {
            if (this == TEXT) {
                return string(value.toString());
            } else if (value instanceof Value.Int whole && this == DOUBLE) {
                return Double.toString((double) whole.value());
            }
            // In C++ a minus sign is not part of a literal, and Long.MIN_VALUE without its sign overflows.
            return value.equals(new Value.Int(Long.MIN_VALUE)) ? "-" + Long.MAX_VALUE + " - 1" : value.toString();
        }
    }
}
