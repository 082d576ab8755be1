package dev.warptune.common.draft;

import dev.warptune.common.workload.Language;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A function that a source defines.
 *
 * @param name with its namespaces
 * @param entry whether it is a {@code __global__} function or, in C, a void one that is not static
 * @param launchBound the first operand of {@code __launch_bounds__}, or empty
 */
record SourceFunction(
        String name,
        boolean entry,
        List<String> templateParameters,
        List<String> parameters,
        String launchBound,
        String body) {
    private static final Pattern SCOPE = Pattern.compile("\\b(?:namespace\\s*([\\w:]*)|extern\\s*\"\")\\s*$");
    private static final Pattern TEMPLATE = Pattern.compile("\\btemplate\\s*<");
    private static final Pattern ATTRIBUTE = Pattern.compile(
            "\\b(__launch_bounds__|__attribute__|__cluster_dims__|__maxnreg__|__declspec|noexcept)\\s*\\(");
    private static final Pattern CALL = Pattern.compile("(\\w+)\\s*\\(");
    private static final Pattern C_ENTRY = Pattern.compile("(?s)(?!.*\\bstatic\\b).*\\bvoid\\b[^*]*");

    static List<SourceFunction> in(Source source, Language language) {
        String code = source.active();
        List<SourceFunction> found = new ArrayList<>();
        Deque<String> scopes = new ArrayDeque<>();
        int start = 0;
        for (int at = 0; at < code.length(); at++) {
            char c = code.charAt(at);
            if (c == '(') {
                at = Brackets.close(code, at);
            } else if (c == '{') {
                String header = code.substring(start, at);
                Matcher scope = SCOPE.matcher(header);
                if (scope.find()) {
                    scopes.addLast(scope.group(1) == null || scope.group(1).isEmpty() ? "" : scope.group(1) + "::");
                } else {
                    parse(String.join("", scopes), header, Brackets.inside(code, at), source, language)
                            .ifPresent(found::add);
                    at = Brackets.close(code, at);
                }
            } else if (c == '}') {
                scopes.pollLast();
            }
            start = "{};".indexOf(c) >= 0 ? at + 1 : start;
        }
        return found;
    }

    String plainName() {
        return name.substring(name.lastIndexOf(':') + 1);
    }

    private static Optional<SourceFunction> parse(
            String scope, String written, String body, Source source, Language language) {
        String header = written;
        List<String> templateParameters = List.of();
        Matcher template = TEMPLATE.matcher(header);
        if (template.find()) {
            templateParameters = Brackets.split(Brackets.inside(header, template.end() - 1));
            header = header.substring(Brackets.close(header, template.end() - 1) + 1);
        }
        String bound = "";
        for (Matcher attribute = ATTRIBUTE.matcher(header); attribute.find(); attribute = ATTRIBUTE.matcher(header)) {
            if (attribute.group(1).equals("__launch_bounds__")) {
                bound = Brackets.split(Brackets.inside(header, attribute.end() - 1)).stream()
                        .findFirst()
                        .orElse("");
            }
            header = header.substring(0, attribute.start()) + " "
                    + header.substring(Brackets.close(header, attribute.end() - 1) + 1);
        }
        // The function's own brackets are the ones that end the header; any before them belong to macros.
        for (Matcher call = CALL.matcher(header); call.find(); ) {
            if (Brackets.close(header, call.end() - 1) == header.lastIndexOf(')')) {
                String specifiers = source.definitions.expand(header.substring(0, call.start()), Map.of());
                List<String> parameters = Brackets.split(Brackets.inside(header, call.end() - 1));
                return Optional.of(new SourceFunction(
                        scope + call.group(1),
                        language == Language.CUDA
                                ? specifiers.contains("__global__")
                                : C_ENTRY.matcher(specifiers).matches(),
                        templateParameters,
                        parameters.equals(List.of("void")) ? List.of() : parameters,
                        bound,
                        body));
            }
        }
        return Optional.empty();
    }
}
