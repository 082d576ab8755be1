package dev.warptune.common.draft;

import dev.warptune.common.language.SourceSyntax;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Language;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a starting campaign for a kernel, and has a compiler correct its guesses where there is one. */
public final class Starter {
    /** A compiler's log is cut short, so it can take several tries to find every undefined macro. */
    private static final int MOST_TRIES = 8;

    private static final Pattern UNDEFINED = Pattern.compile(
            "identifier \"(\\w+)\" is undefined|'(\\w+)' undeclared|(?:undeclared identifier|unknown type name) '(\\w+)'");

    /** Names in capitals, or like block_size_x. Any other undefined name is more likely a typo or from a library. */
    private static final Pattern LIKE_A_MACRO = Pattern.compile("[A-Z][A-Z0-9_]*|[a-z]\\w*_\\w*(?<!_t)");

    private final Path file;
    private final Draft first;

    /** The toolchain to try if the source does not compile with the default one. */
    private final Optional<String> fallback;

    /** Whether the source includes a header that the default toolchain is not known to have. */
    private final boolean otherHeaders;

    @FunctionalInterface
    public interface Compiler {
        /**
         * The failure of the campaign's baseline, if any.
         *
         * @throws Problem of the kind ENVIRONMENT when there is no compiler
         */
        Optional<Outcome.Failed> compile(Path campaign) throws IOException;
    }

    /**
     * @param function as the campaign names it
     * @param failure why the baseline does not compile
     * @param untried why compiling could not be tried on this machine
     */
    public record Written(
            Path file,
            String function,
            @Nullable String failure,
            @Nullable String untried) {}

    private record Tried(
            Draft draft, @Nullable String failure, @Nullable String untried) {
        boolean compiled() {
            return failure == null && untried == null;
        }
    }

    /** @param function null if the file has only one kernel */
    public Starter(Path file, @Nullable String function) throws IOException {
        this.file = file;
        Language language =
                Language.ofFile(file.toString()).orElseThrow(() -> Problem.badInput(file + Language.mustEndIn()));
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw Problem.badInput(
                    file + (Files.exists(file) ? " cannot be read as a file" : ": there is no such file"));
        }
        Source source = new Source(file, language);
        fallback = language.dialect().toolchains().stream().skip(1).findFirst();
        otherHeaders = !source.libraryHeaders.stream()
                .allMatch(source.syntax.builtInHeaders().asMatchPredicate());
        first = new Draft(
                source,
                choose(SourceFunction.in(source), function, source.syntax),
                DraftParameters.seeminglyUndefined(source.inactive() + source.unrollCounts(), source),
                null);
    }

    /** Beside the source, and named like it. */
    public Path usualCampaign() {
        return file.resolveSibling(String.valueOf(file.getFileName()).replaceFirst("\\.\\w+$", ".yaml"));
    }

    /** @param scratch a folder for the drafts that are tried */
    public Written write(Path campaign, Compiler compiler, Path scratch) throws IOException {
        Path folder = campaign.toAbsolutePath().getParent();
        if (Files.exists(campaign, LinkOption.NOFOLLOW_LINKS)) {
            throw taken(campaign);
        } else if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw Problem.badInput(campaign + " is not in a folder that you can write to; name another with --output");
        }
        Tried tried = refine(first, compiler, scratch);
        if (fallback.isPresent() && !tried.compiled()) {
            tried = fallBack(fallback.get(), tried, compiler, scratch);
        }
        try {
            Files.writeString(campaign, tried.draft.text(sourceFrom(folder)), StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw taken(campaign);
        }
        return new Written(campaign, first.kernel().name(), tried.failure, tried.untried);
    }

    /** @param usual what came of the default toolchain, with which the source was not seen to compile */
    private Tried fallBack(String toolchain, Tried usual, Compiler compiler, Path scratch) throws IOException {
        if (otherHeaders || (usual.failure != null && usual.failure.contains("`compiler: " + toolchain + "`"))) {
            // Start again, since the default toolchain takes the names in host code for undefined macros.
            return refine(first.withToolchain(toolchain), compiler, scratch);
        } else if (usual.failure == null) {
            return usual;
        }
        // The source may rely on what the fallback toolchain includes implicitly.
        Tried again = refine(usual.draft.withToolchain(toolchain), compiler, scratch);
        return again.compiled() ? again : usual;
    }

    private Tried refine(Draft start, Compiler compiler, Path scratch) throws IOException {
        Draft draft = start;
        for (int tries = 1; ; tries++) {
            Path written = Files.writeString(scratch.resolve("draft.yaml"), draft.text(sourceFrom(scratch)));
            Optional<Outcome.Failed> failure;
            try {
                failure = compiler.compile(written);
            } catch (Problem problem) {
                if (problem.kind() != Problem.Kind.ENVIRONMENT) {

                    return new Tried(draft, problem.getMessage(), null);
                }
                return new Tried(
                        draft.with(DraftParameters.seeminglyUndefined(
                                draft.source().active(), draft.source())),
                        null,
                        problem.getMessage());
            }
            String log = failure.map(Outcome.Failed::message).orElse(null);
            Draft next = draft.with(
                    log == null ? Set.of() : undefined(log, draft.source().active()));
            if (next.equals(draft) || tries == MOST_TRIES) {
                return new Tried(draft, log, null);
            }
            draft = next;
        }
    }

    private static Set<String> undefined(String log, String code) {
        return UNDEFINED
                .matcher(log)
                .results()
                .flatMap(found -> Stream.of(found.group(1), found.group(2), found.group(3))
                        .filter(Objects::nonNull))
                .filter(name -> LIKE_A_MACRO.matcher(name).matches() && !DraftParameter.belongsToALibrary(name))
                // Skip functions, and variables whose declaration failed because their type is undefined.
                .filter(name -> !Pattern.compile("\\b" + name + "\\s*(?:\\(|\\[|=[^=])")
                        .matcher(code)
                        .find())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private Path sourceFrom(Path folder) throws IOException {
        Path home = Objects.requireNonNull(file.toAbsolutePath().getParent());
        return folder.toRealPath().relativize(home.toRealPath().resolve(file.getFileName()));
    }

    private SourceFunction choose(List<SourceFunction> all, @Nullable String wanted, SourceSyntax syntax) {
        List<SourceFunction> entries =
                all.stream().filter(SourceFunction::entry).toList();

        List<String> names =
                entries.stream().map(SourceFunction::name).distinct().toList();
        List<SourceFunction> matches =
                wanted == null ? entries : named(syntax.grid() == null ? all : entries, wanted.replaceFirst("^::", ""));
        if (matches.size() == 1) {
            return matches.get(0);
        } else if (names.isEmpty()) {
            throw Problem.badInput(file + " defines no " + syntax.entryNoun());
        } else if (matches.isEmpty()) {
            throw Problem.badInput(file + " has no kernel named '" + wanted + "'; it has " + String.join(", ", names));
        }
        List<String> rivals =
                matches.stream().map(SourceFunction::name).distinct().toList();
        throw Problem.badInput(
                rivals.size() == 1
                        ? file + " overloads " + rivals.get(0)
                                + ", and a campaign finds a kernel by its name alone; rename one"
                        : file + " has several kernels; choose with --function: " + String.join(", ", rivals));
    }

    private static List<SourceFunction> named(List<SourceFunction> routines, String name) {
        List<SourceFunction> exact =
                routines.stream().filter(routine -> routine.name().equals(name)).toList();
        return exact.isEmpty()
                ? routines.stream()
                        .filter(routine -> routine.name().endsWith("::" + name))
                        .toList()
                : exact;
    }

    private static Problem taken(Path campaign) {
        return Problem.badInput(campaign + " already exists, and is left as it is; name another file with --output");
    }
}
