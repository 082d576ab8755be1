package dev.warptune.common.syntax;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the parameters that a kernel's text mentions, which can affect its code. It errs towards finding too many. */
public final class Mentions {
    /** Parameters that are meant for a library's headers, and so need no mention in the kernel's own files. */
    private static final Pattern FOR_LIBRARIES = Pattern.compile("NDEBUG|(_|CUB_|CCCL_|CUDA_|THRUST_|LIBCUDACXX_).*");

    private final List<String> parameters;
    private final Set<String> unseen;

    private final Consumer<String> observer;

    public Mentions(Collection<String> parameters) {
        this(parameters, code -> {});
    }

    /** @param observer is shown all that is read */
    public Mentions(Collection<String> parameters, Consumer<String> observer) {
        this.observer = observer;
        this.parameters = List.copyOf(parameters);
        unseen = new HashSet<>(parameters);
        unseen.removeIf(Mentions::forLibraries);
    }

    public static boolean forLibraries(String parameter) {
        return FOR_LIBRARIES.matcher(parameter).matches();
    }

    /** Whether any of the words is the parameter, or could be one of its flags. */
    public static boolean among(String parameter, Set<String> words) {
        return words.contains(parameter) || words.stream().anyMatch(word -> word.startsWith(parameter + "_"));
    }

    public void readCommand(String function, List<String> options) {
        read(function + " " + String.join(" ", options));
    }

    /** @param code without comments */
    public void read(String code) {
        observer.accept(code);
        // Pasted tokens can spell any parameter's name.
        if (code.contains("##")) {
            unseen.clear();
        } else if (!unseen.isEmpty()) {
            Set<String> words = Text.words(code);
            unseen.removeIf(parameter -> among(parameter, words));
        }
    }

    public Set<String> found() {
        return parameters.stream().filter(name -> !unseen.contains(name)).collect(Collectors.toUnmodifiableSet());
    }
}
