package dev.warptune.common.draft;

import dev.warptune.common.syntax.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The numbers and arrays that the source's own launch passes, and the sizes that they come from. */
final class LaunchArguments {
    private static final int ALLOCATION_DEPTH = 4;

    private final Source source;
    private final SourceFunction kernel;
    private final HostScope.Call call;
    private final DraftParameters tunables;
    private final HostValues values;
    private final DraftSizes sizes;

    /** The bytes that host code allocates, by the argument's place. */
    private final Map<Integer, HostScope.Code> allocations;

    LaunchArguments(
            Source source,
            SourceFunction kernel,
            HostScope.Call call,
            DraftParameters tunables,
            HostValues values,
            DraftSizes sizes) {
        this.source = source;
        this.kernel = kernel;
        this.call = call;
        this.tunables = tunables;
        this.values = values;
        this.sizes = sizes;
        allocations = allocationsOf(call);
    }

    /** @param launch the extents of the block and the grid, which are no sizes */
    void findSizes(List<HostScope.Code> launch) {
        allocations.values().forEach(bytes -> sizesIn(bytes, launch, ALLOCATION_DEPTH));
    }

    /** A variable that is passed as an extent becomes a size. */
    Map<Integer, Term> scalars() {
        Types types = new Types(source, tunables.chosen());
        Map<Integer, Term> scalars = new HashMap<>();
        for (int place = 0;
                place < Math.min(kernel.parameters().size(), call.arguments().size());
                place++) {
            Declarator parameter =
                    types.resolve(Declarator.parse(kernel.parameters().get(place)));
            Optional<Types.Layout> layout =
                    types.layout(parameter.type()).filter(each -> each.lanes() == 1 && !parameter.array());
            HostScope.Code given = call.code(call.arguments().get(place));
            boolean extent = layout.filter(each -> !each.element().floating()).isPresent()
                    && Stream.of(parameter.name(), given.variable().orElse(""))
                            .anyMatch(name -> Shape.isExtent(name) || name.matches("[A-Z]{1,2}"));
            if (extent) {
                makeSize(given);
            }
            int at = place;
            layout.flatMap(type -> values.read(given, extent ? sizes::add : null)
                            .map(term -> type.element().floating() ? term : term.whole()))
                    .ifPresent(term -> scalars.put(at, term));
        }
        return scalars;
    }

    private static Map<Integer, HostScope.Code> allocationsOf(HostScope.Call call) {
        Map<Integer, HostScope.Code> bytes = new TreeMap<>();
        for (int place = 0; place < call.arguments().size(); place++) {
            int at = place;
            call.code(call.arguments().get(place))
                    .variable()
                    .flatMap(pointer -> call.scope().allocation(pointer, ALLOCATION_DEPTH))
                    .ifPresent(code -> bytes.put(at, code));
        }
        return bytes;
    }

    /** Only a scratch array's length may use parameters. */
    Map<Integer, Term> arrayBytes() {
        Map<Integer, Term> bytes = new HashMap<>();
        allocations.forEach((place, code) -> values.known(code)
                .filter(term -> !term.mentionsAny(tunables.numbers()))
                .ifPresent(term -> bytes.put(place, term.whole())));
        return bytes;
    }

    /** Makes sizes of the variables that an allocation counts its elements with, unless they are the launch's own. */
    private void sizesIn(HostScope.Code bytes, List<HostScope.Code> launch, int depth) {
        for (String word : Text.WORD
                .matcher(bytes.text())
                .results()
                .map(MatchResult::group)
                .toList()) {
            HostScope.Code variable = new HostScope.Code(bytes.scope(), word);
            Optional<HostScope.Code> derived = bytes.scope().values(word).stream()
                    .findFirst()
                    .filter(value -> depth > 0 && isDerived(value, launch));
            if (derived.isPresent()) {
                sizesIn(derived.get(), launch, depth - 1);
            } else if (launch.stream().noneMatch(extent -> values.same(extent, variable))) {
                makeSize(variable);
            }
        }
    }

    /** Whether it is worked out from other variables. A size that followed the launch would differ between variants. */
    private boolean isDerived(HostScope.Code value, List<HostScope.Code> launch) {
        Set<String> words = Text.words(value.text());
        return words.contains("sizeof")
                || (!words.isEmpty()
                        && (!value.text().contains("(") || values.known(value).isPresent())
                        && words.stream()
                                .map(word -> new HostScope.Code(value.scope(), word))
                                .noneMatch(word -> launch.stream().anyMatch(extent -> values.same(extent, word))));
    }

    /** If it is a variable with a known number, that becomes the value of a size. */
    void makeSize(HostScope.Code code) {
        OptionalLong number =
                values.known(code).map(term -> term.value(Map.of())).orElse(OptionalLong.empty());
        if (code.variable().isPresent() && number.orElse(0) > 1 && values.replaceable(code)) {
            values.bind(code, sizes.add(code.variable().orElseThrow(), number));
        }
    }

    Map<Integer, String> offsetPointers() {
        return IntStream.range(0, call.arguments().size())
                .filter(place -> call.arguments().get(place).matches("(?s).*\\+.*|&.*\\[(?!0]).*"))
                .boxed()
                .collect(Collectors.toMap(place -> place, call.arguments()::get));
    }
}
