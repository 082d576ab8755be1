package dev.warptune.common.draft;

import dev.warptune.common.language.SourceSyntax;
import dev.warptune.common.syntax.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A guess at a kernel's problem: a line of n items or a square of n by n, and a launch with a thread for each. */
final class ProblemShape {
    private static final int MOST_THREADS = 1024;
    private static final Pattern EXTENT = Pattern.compile(
            "(?i)[nmkwh]|n_?[a-z_]*s|n[xyz]|ld[a-z]?|.*(size|len|length|count|num|width|height|depth|rows|cols|columns|stride|pitch|dim|total|elem).*");

    /** The name of the size in the draft. */
    final String n;

    final String size;
    final boolean square;
    final List<String> block = new ArrayList<>();

    /** How many items a block covers along each axis. */
    final List<String> span = new ArrayList<>();

    final List<String> constraints = new ArrayList<>();

    ProblemShape(Source source, SourceFunction kernel, DraftParameters tunables) {
        SourceSyntax.Grid grid = source.syntax.grid();
        boolean twoAxes =
                grid != null && grid.secondAxis().matcher(kernel.body()).find();
        n = tunables.chosen().containsKey("n") ? tunables.unused("size") : "n";
        List<DraftParameter> fixed = tunables.all().stream()
                .filter(tunable -> DraftParameter.isProblemSize(tunable.name())
                        && tunable.values().size() == 1
                        && tunable.number().orElse(0) > 0)
                .toList();
        square = twoAxes
                || Stream.concat(
                                kernel.parameters().stream()
                                        .map(each -> Declarator.parse(each).name()),
                                fixed.stream().map(DraftParameter::name))
                        .anyMatch(name -> isExtent(name) && multipliesAnIndex(name, kernel.body()));
        size = fixed.stream()
                .map(tunable -> tunable.number().orElseThrow())
                .max(Comparator.naturalOrder())
                .map(String::valueOf)
                .orElse(square ? (grid != null ? "2048" : "256") : (grid != null ? "2**24" : "2**20"));
        if (grid != null) {
            chooseBlock(source, kernel, tunables, twoAxes, grid);
        }
    }

    static boolean isExtent(String name) {
        return EXTENT.matcher(name).matches();
    }

    String items() {
        return square ? n + " * " + n : n;
    }

    String threads() {
        return String.join(" * ", block);
    }

    private static boolean multipliesAnIndex(String name, String body) {
        return Pattern.compile("\\[[^]\\[;]*(?:\\*\\s*" + name + "\\b|\\b" + name + "\\s*\\*)")
                .matcher(body)
                .find();
    }

    private void chooseBlock(
            Source source, SourceFunction kernel, DraftParameters tunables, boolean twoAxes, SourceSyntax.Grid grid) {
        List<String> numbers = tunables.numbers();
        String bound = kernel.launchBound();
        long most = source.definitions.number(bound, tunables.chosen()).orElse(MOST_THREADS);
        Optional<String> x = Optional.of(bound)
                .filter(name -> !twoAxes && numbers.contains(name))
                .or(() -> threadsOn('X', numbers))
                .or(() -> threadsOn(' ', numbers))
                .or(() -> numbers.stream()
                        .filter(name -> twoAxes && name.toUpperCase(Locale.ROOT).contains("TILE"))
                        .findFirst())
                .or(() -> fixedThreads(source, kernel, twoAxes));
        Optional<String> rows = numbers.stream()
                .filter(name -> twoAxes
                        && name.matches("(?i)BLOCK_?ROWS")
                        && x.filter(name::equals).isEmpty())
                .findFirst();
        if (twoAxes) {
            Optional<String> y =
                    threadsOn('Y', numbers).or(() -> rows).or(() -> x.filter(name -> DraftParameter.axis(name) == ' '));
            block.add(
                    x.orElseGet(() -> tunables.invent(ownBlock("BLOCK_X", List.of(8L, 16L, 32L), Math.min(16, most)))));
            block.add(y.orElseGet(() ->
                    tunables.invent(ownBlock("BLOCK_Y", List.of(4L, 8L, 16L), Math.max(1, Math.min(16, most / 16))))));
        } else {
            block.add(x.orElseGet(() ->
                    tunables.invent(ownBlock("BLOCK", List.of(64L, 128L, 256L, 512L, 1024L), Math.min(256, most)))));
        }
        // A launch bound that is computed from the parameters needs no constraint.
        long limit = Text.words(bound).stream().anyMatch(numbers::contains) ? MOST_THREADS : most;
        Map<String, String> largest = tunables.all().stream()
                .collect(Collectors.toMap(
                        DraftParameter::name,
                        tunable -> tunable.values().get(tunable.values().size() - 1)));
        if (source.definitions.number(threads(), tunables.chosen()).orElse(0) > limit) {
            // Even the baseline has too many threads, so the guess was wrong: cap the block size.
            block.replaceAll(
                    extent -> "min(" + extent + ", " + (long) (twoAxes ? Math.sqrt((double) limit) : limit) + ")");
        } else if (source.definitions.number(threads(), largest).orElse(0) > limit) {
            constraints.add(threads() + " <= " + limit);
        }
        span.addAll(block);
        if (rows.isPresent()) {
            // With BLOCK_ROWS, a block covers a square tile and each thread handles several of its rows.
            span.set(1, block.get(0));
        } else if (!twoAxes
                && square
                && !grid.flatIndex().matcher(kernel.body()).find()) {
            span.set(0, "1");
        }
    }

    private static Optional<String> threadsOn(char axis, List<String> names) {
        return names.stream()
                .filter(name -> DraftParameter.isThreads(name) && DraftParameter.axis(name) == axis)
                .findFirst();
    }

    /** A block size that the source defines unconditionally. Its shared arrays are likely to assume that size. */
    private static Optional<String> fixedThreads(Source source, SourceFunction kernel, boolean twoAxes) {
        return Text.words(kernel.body()).stream()
                .filter(name -> DraftParameter.axis(name) == ' '
                        && (DraftParameter.isThreads(name) || (twoAxes && name.contains("TILE"))))
                .sorted()
                .flatMap(name -> source.definitions.number(name).stream().mapToObj(Long::toString))
                .findFirst();
    }

    private static DraftParameter ownBlock(String name, List<Long> values, long baseline) {
        return DraftParameter.of(
                name, values, Math.max(1, baseline), "added: the kernel is assumed to be right for any block size");
    }
}
