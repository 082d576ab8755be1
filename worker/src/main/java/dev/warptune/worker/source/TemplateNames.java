package dev.warptune.worker.source;

import dev.warptune.common.syntax.Text;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The names that a kernel's files declare as template parameters, and that no conditional treats as macros. */
final class TemplateNames {
    private static final Pattern HEAD =
            Pattern.compile("\\btemplate\\s*<((?:[^<>(){};]++|\\([^{};]*?\\)|<[^<>{};]*>)*+>)");
    private static final Pattern DECLARED = Pattern.compile("(?:^|,)[\\w:\\s]*\\w\\s+(\\w+)\\s*(?=[,=>])");
    private static final Pattern CONDITIONAL = Pattern.compile("(?m)^[ \\t]*#[ \\t]*(?:if|elif|undef).*");

    private final Set<String> declared = new HashSet<>();
    private final Set<String> tested = new HashSet<>();

    /** @param code without comments */
    void read(String code) {
        HEAD.matcher(code)
                .results()
                .flatMap(head -> DECLARED.matcher(head.group(1)).results())
                .forEach(name -> declared.add(name.group(1)));
        CONDITIONAL.matcher(code).results().forEach(line -> tested.addAll(Text.words(line.group())));
    }

    /** The parameters that are such template names and occur in the function's name. */
    List<String> among(Collection<String> parameters, String function) {
        Set<String> arguments = Text.words(function);
        return parameters.stream()
                .filter(name -> arguments.contains(name) && declared.contains(name) && !tested.contains(name))
                .toList();
    }
}
