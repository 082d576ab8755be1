package dev.warptune.worker.source;

import dev.warptune.common.config.Config;
import dev.warptune.common.syntax.Mentions;
import dev.warptune.common.syntax.Text;
import dev.warptune.common.workload.Kernel;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Puts several variants of a CUDA source into one translation unit, which spares NVRTC's fixed cost for all but one.
 *
 * <p>The source is cut after its last include or device variable. The head appears once, so that variables lie where
 * they would in a variant compiled alone, and only variants that give it the same macros can share it. The body appears
 * once for each variant, in a namespace of its own.
 */
public final class Bundling {
    /** Begins the name of each variant's namespace. */
    public static final String NAMESPACE = "warptune_variant_";

    private static final Pattern BELONGS_IN_HEAD =
            Pattern.compile("(?m)^[ \\t]*#[ \\t]*include|\\b__(?:constant|device)__\\b[^(){};=]*(?:=[^;]*)?;");
    /** A function in the head would have more callers than it has alone, which can change how it is inlined. */
    private static final Pattern BARS_IN_HEAD =
            Pattern.compile("\\)[\\s\\w]*\\{|\\bnamespace\\s+\\w*\\s*\\{|\\bextern\\s*\"C\"\\s*\\{");
    /** Constructs that prevent bundling, because they reach outside a namespace or from one copy into the next. */
    private static final Pattern BARS_IN_BODY = Pattern.compile(
            "__managed__|__PRETTY_FUNCTION__|_Pragma|\\bnamespace\\s+(std|cuda|cub|thrust|nvcuda)\\s*\\{|#[ \\t]*pragma[ \\t]++(?!unroll)");

    private static final Pattern MACRO = Pattern.compile("(?m)^[ \\t]*#[ \\t]*(?:define|undef)[ \\t]+(\\w+)");
    private static final Pattern C_LINKAGE = Pattern.compile("\\bextern\\s*\"C\"");

    private static final Pattern DIRECTIVE = Pattern.compile("(?m)^[ \\t]*#(?:[^\\\\\\n]++|\\\\[\\s\\S])*+");
    private static final Pattern INITIALISER = Pattern.compile("=[^;>]*");
    private static final Pattern DECLARED = Pattern.compile(
            "\\b(?!__|(?:operator|static_assert|decltype|alignas|noexcept|sizeof|requires|namespace|struct|union|enum|const)\\b)([A-Za-z_]\\w*)\\s*[({\\[=;]");

    private final String head;
    private final String body;
    private final String tail;
    private final Set<String> headParameters;

    private Bundling(String head, String body, String tail, Set<String> headParameters) {
        this.tail = tail;
        this.head = head;
        this.body = body;
        this.headParameters = headParameters;
    }

    /** @param preamble goes between the macros and each part of the source */
    static Optional<Bundling> of(Kernel kernel, String preamble, String source, Set<String> parameters) {
        String code = Text.code(source);
        int cut = cut(code);
        String head = code.substring(0, cut);
        String body = code.substring(cut);
        Set<String> headWords =
                Text.words(head + " " + String.join(" ", kernel.options()).replace("-D", " "));
        Set<String> bodyMacros = MACRO.matcher(body)
                .results()
                .map(macro -> macro.group(1))
                .collect(Collectors.toCollection(TreeSet::new));
        bodyMacros.removeAll(parameters);
        if (kernel.files().size() > 1
                || BARS_IN_HEAD.matcher(head).find()
                || BARS_IN_BODY.matcher(body).find()
                || bodyMacros.stream().anyMatch(macro -> macro.startsWith("_") || headWords.contains(macro))) {
            return Optional.empty();
        }
        return Optional.of(new Bundling(
                preamble + Macros.line(1, kernel.source()) + head + undefinedCheck(bodyMacros),
                preamble
                        + Macros.line(1 + head.chars().filter(c -> c == '\n').count(), kernel.source())
                        + C_LINKAGE.matcher(body).replaceAll("extern \"C++\"")
                        + bodyMacros.stream().map(Macros::hide).collect(Collectors.joining()),
                hidingCheck(body),
                parameters.stream()
                        .filter(name -> Mentions.among(name, headWords))
                        .collect(Collectors.toSet())));
    }

    public boolean canShare(Config one, Config other) {
        return headParameters.stream()
                .allMatch(name ->
                        Objects.equals(one.values().get(name), other.values().get(name)));
    }

    /** The kernel of the i-th config is in the namespace {@link #NAMESPACE} + i. */
    public String unit(List<Config> configs) {
        StringBuilder unit = new StringBuilder(Macros.define(configs.get(0)) + head + Macros.undefine(configs.get(0)));
        for (int i = 0; i < configs.size(); i++) {
            unit.append("namespace " + NAMESPACE + i + " {\n" + Macros.define(configs.get(i)));
            unit.append(body).append(Macros.undefine(configs.get(i))).append("}\n");
        }
        return unit.append(tail).toString();
    }

    /**
     * In a namespace, a function such as {@code exp(half)} would hide the built-in ones that it overloads when compiled
     * alone. This text compiles only if no name that the body declares is already taken.
     */
    private static String hidingCheck(String body) {
        StringBuilder outermost = new StringBuilder();
        int depth = 0;
        for (char c : DIRECTIVE
                .matcher(body)
                .replaceAll("")
                .replaceAll("extern\\s*\"C\"\\s*\\{", "")
                .toCharArray()) {
            depth = Math.max(0, depth - (c == ')' || c == '}' ? 1 : 0));
            if (depth == 0) {
                outermost.append(c);
            }
            depth += c == '(' || c == '{' ? 1 : 0;
        }
        return DECLARED.matcher(INITIALISER.matcher(outermost).replaceAll("="))
                .results()
                .map(declared -> "#ifndef %1$s\nnamespace %1$s {}\n#endif\n".formatted(declared.group(1)))
                .distinct()
                .collect(Collectors.joining());
    }

    /**
     * The body's macros are undefined after each copy, which would take a header's M_PI from all copies but the first.
     * This text compiles only if no header has defined one of them.
     */
    private static String undefinedCheck(Set<String> macros) {
        return macros.stream()
                .map(macro -> "#ifdef " + macro + "\n#error\n#endif\n")
                .collect(Collectors.joining());
    }

    /** The start of the first line that is past everything that belongs in the head, and under no {@code #if}. */
    private static int cut(String code) {
        int last = BELONGS_IN_HEAD
                .matcher(code)
                .results()
                .mapToInt(found -> found.end())
                .max()
                .orElse(-1);
        return last < 0 ? 0 : code.indexOf('\n', Text.conditional(code).nextClearBit(last)) + 1;
    }
}
