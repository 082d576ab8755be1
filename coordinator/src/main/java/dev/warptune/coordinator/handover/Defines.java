package dev.warptune.coordinator.handover;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Macro;
import dev.warptune.common.config.Value;
import dev.warptune.coordinator.query.Best;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The part of a header that chooses in the preprocessor, for a kernel that reads its parameters as macros. */
final class Defines {
    private final Map<String, String> parameters;
    private final Set<String> sizes;
    private final StringBuilder text = new StringBuilder();

    private Defines(Map<String, String> parameters, Set<String> sizes) {
        this.parameters = parameters;
        this.sizes = sizes;
    }

    /** @param parameters maps each parameter's name to its identifier */
    static String of(List<Group> groups, Map<String, String> parameters, Set<String> sizes) {
        Defines defines = new Defines(parameters, sizes);
        groups.stream()
                .flatMap(group -> group.choices().stream())
                .flatMap(choice -> Stream.concat(
                        Stream.of(choice.config()), fallbacks(choice).stream().map(Fallback::config)))
                .flatMap(config -> defines.macros(config).stream())
                .map(Macro::name)
                .distinct()
                .forEach(name -> defines.line("#undef " + name));
        // The first group is the #else branch, so it also serves architectures that no group covers.
        for (int place = 1; place < groups.size(); place++) {
            defines.line((place == 1 ? "#if " : "#elif ") + groups.get(place).covers("WARPTUNE_FOR"));
            defines.bySize(groups.get(place));
        }
        if (groups.size() == 1) {
            defines.bySize(groups.get(0));
        } else {
            defines.line("#else");
            defines.bySize(groups.get(0));
            defines.line("#endif");
        }
        return defines.text.toString().stripTrailing();
    }

    /** Picks the nearest value in each dimension separately, which finds the nearest size only on a full grid. */
    private void bySize(Group group) {
        Map<String, NavigableSet<Double>> extents = new LinkedHashMap<>();
        sizes.forEach(size -> extents.put(
                size,
                group.choices().stream()
                        .flatMap(choice -> Group.extent(choice, size).stream().boxed())
                        .collect(Collectors.toCollection(TreeSet::new))));
        extents.values().removeIf(values -> values.size() < 2);
        List<String> needed = extents.keySet().stream().map(Defines::sizeMacro).toList();
        if (needed.isEmpty()) {
            group.choices().stream()
                    .max(Comparator.comparingInt(
                            choice -> choice.size().values().size()))
                    .ifPresent(this::define);
            return;
        }
        line("#  if " + needed.stream().map(name -> "!defined(" + name + ")").collect(Collectors.joining(" || ")));
        line("#    error \"the config depends on the size: define " + String.join(" and ", needed) + "\"");
        for (Best choice : group.choices()) {
            if (choice.size().values().keySet().containsAll(extents.keySet())) {
                line("#  elif "
                        + extents.entrySet().stream()
                                .flatMap(size -> around(
                                        sizeMacro(size.getKey()),
                                        Group.extent(choice, size.getKey()).orElseThrow(),
                                        size.getValue()))
                                .collect(Collectors.joining(" && ")));
                define(choice);
            }
        }
        line("#  else");
        line("#    error \"that combination of sizes was not tuned: name one that was, or use select()\"");
        line("#  endif");
    }

    private static Stream<String> around(String macro, double extent, NavigableSet<Double> all) {
        return Stream.concat(
                Stream.ofNullable(all.lower(extent)).map(lower -> macro + " >= " + between(lower, extent)),
                Stream.ofNullable(all.higher(extent)).map(higher -> macro + " < " + between(extent, higher)));
    }

    /** The geometric mean, rounded up: the first whole number that is at least as near to the higher, by ratio. */
    private static BigInteger between(double lower, double higher) {
        return BigDecimal.valueOf(Math.max(lower, 0.5))
                .multiply(BigDecimal.valueOf(Math.max(higher, 0.5)))
                .sqrt(MathContext.DECIMAL128)
                .setScale(0, RoundingMode.CEILING)
                .toBigInteger();
    }

    private static String sizeMacro(String size) {
        return "WARPTUNE_SIZE_" + size.replaceAll("\\W", "_");
    }

    private static String valueMacro(String size) {
        return "WARPTUNE_AT_" + size.replaceAll("\\W", "_");
    }

    private static List<Fallback> fallbacks(Best choice) {
        return Fallback.of(choice, Defines::valueMacro);
    }

    /** A size that the application does not define is taken to be the tuned one. */
    private void define(Best choice) {
        List<Fallback> fallbacks = fallbacks(choice);
        if (Fallback.needless(choice, fallbacks)) {
            define(choice.config());
            return;
        }
        List<String> tuned = new ArrayList<>(List.of(Fallback.ALWAYS));
        choice.size().values().forEach((size, value) -> {
            if (value instanceof Value.Int) {
                line("#    undef " + valueMacro(size));
                line("#    ifdef " + sizeMacro(size));
                line("#      define " + valueMacro(size) + " (" + sizeMacro(size) + ")");
                line("#    else");
                line("#      define " + valueMacro(size) + " (" + value + ")");
                line("#    endif");
                tuned.add(valueMacro(size) + " == " + value);
            }
        });
        line("#    if " + String.join(" && ", tuned));
        define(choice.config());
        for (Fallback fallback : fallbacks) {
            line("#    elif " + fallback.condition());
            define(fallback.config());
        }
        line("#    else");
        line("#    error \"no tuned config is known to be right at that size: tune it\"");
        line("#    endif");
    }

    private void define(Config config) {
        macros(config).forEach(macro -> line("#    define " + macro.name() + " " + Cpp.tokens(macro.text())));
    }

    private List<Macro> macros(Config config) {
        Map<String, Value> values = new LinkedHashMap<>();
        config.values().forEach((name, value) -> values.put(parameters.getOrDefault(name, name), value));
        return Macro.all(new Config(values));
    }

    private void line(String line) {
        text.append(line).append('\n');
    }
}
