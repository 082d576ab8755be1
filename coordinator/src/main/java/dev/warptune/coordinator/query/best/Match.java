package dev.warptune.coordinator.query.best;

import dev.warptune.common.config.Config;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.problem.Spelling;
import dev.warptune.coordinator.query.Architecture;
import dev.warptune.coordinator.query.Selection;
import dev.warptune.coordinator.query.results.CurrentResults;
import dev.warptune.coordinator.query.results.Runs;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The results that answer a question best: of one size, one origin, and one device or one architecture.
 *
 * @param size the size that was asked for, if the results have another; otherwise empty
 * @param fallback in words; null when the match is exact
 */
public record Match(
        List<CurrentResults> allCurrent,
        Kind kind,
        Config size,
        @Nullable String fallback) {
    /** Ratios that are equal on paper can differ by this much as doubles. */
    private static final double ROUNDING = 1e-9;

    public enum Kind {
        EXACT,
        NEAREST_SIZE,
        SAME_ARCH,
        NEAREST_ARCH;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static Match of(Runs runs, Selection selection, boolean exact) {
        List<CurrentResults> current = runs.current();
        List<CurrentResults> asked = selection.devicesAmong(current);
        List<CurrentResults> there = asked.stream()
                .filter(results -> selection.hasSize(results.newest()))
                .toList();
        if (!there.isEmpty() && passed(there).isEmpty()) {
            throw runs.nothingPassed(CurrentResults.preferred(there).get(0));
        } else if (!there.isEmpty()) {
            return new Match(
                    unambiguous(runs, CurrentResults.preferred(there), selection.arch() != null),
                    Kind.EXACT,
                    Config.EMPTY,
                    null);
        } else if (exact || current.isEmpty()) {
            throw runs.nothingFor(selection, "");
        }
        // If nothing passes on the requested device, do not fall back to another device's config.
        List<CurrentResults> passed = passed(asked);
        if (!asked.isEmpty() && passed.isEmpty()) {
            throw runs.nothingPassed(asked.get(0));
        }
        return asked.isEmpty()
                ? elsewhere(runs, selection, passed(current))
                : nearestSize(runs, selection, passed, Kind.NEAREST_SIZE, List.of());
    }

    private static Match elsewhere(Runs runs, Selection selection, List<CurrentResults> allCurrent) {
        String asked = Objects.requireNonNullElse(selection.device(), selection.arch());
        String arch = selection
                .impliedArch()
                .orElseThrow(() -> runs.nothingFor(
                        selection, " Give the architecture of '" + asked + "' with --arch, and it can fall back."));
        List<String> known =
                allCurrent.stream().map(CurrentResults::arch).distinct().toList();
        Optional<String> same =
                known.stream().filter(each -> Architecture.same(each, arch)).findFirst();
        String taken = same.or(() -> Architecture.of(arch).flatMap(wanted -> wanted.nearestOf(known)))
                .orElseThrow(() -> runs.nothingFor(
                        selection,
                        Architecture.of(arch).isPresent()
                                ? " No other maker's device, and no CPU, stands in for " + arch + "."
                                : " '" + arch + "' is not a GPU's architecture, such as sm_90 or gfx90a, so nothing"
                                        + " stands in for it. A device's name goes with --device."));
        return nearestSize(
                runs,
                selection,
                allCurrent.stream()
                        .filter(current -> Architecture.same(current.arch(), taken))
                        .toList(),
                same.isPresent() ? Kind.SAME_ARCH : Kind.NEAREST_ARCH,
                List.of(asked + " was not measured, so this is for "
                        + (same.isPresent() ? "its architecture, " : "the nearest architecture, ") + taken));
    }

    private static Match nearestSize(
            Runs runs, Selection selection, List<CurrentResults> allCurrent, Kind kind, List<String> said) {
        Set<String> names = new TreeSet<>();
        allCurrent.forEach(current -> names.addAll(current.size().values().keySet()));
        for (String name : selection.size().values().keySet()) {
            if (!names.contains(name) && !(names.isEmpty() && allCurrent.get(0).imported())) {
                throw runs.nothingFor(
                        selection,
                        " It has no size '" + name + "'"
                                + Spelling.advice(name, names).replaceFirst("[.?]?$", "") + ".");
            }
        }
        List<CurrentResults> nearest =
                CurrentResults.preferred(least(allCurrent, current -> selection.distance(current.size())));
        for (String name : selection.size().values().keySet()) {
            nearest = least(
                    nearest,
                    current -> -Selection.logarithm(current.size(), name).orElse(0));
        }
        nearest = unambiguous(runs, nearest, selection.arch() != null || kind != Kind.NEAREST_SIZE);
        Config size = nearest.get(0).size();
        boolean sameSize = selection.hasSize(nearest.get(0).newest());
        List<String> fallback = new ArrayList<>(said);
        if (!sameSize) {
            fallback.add(
                    size.values().isEmpty()
                            ? "the results do not say at what size they were taken"
                            : selection.size() + " was not measured, so this is for the nearest size, " + size);
        }
        return new Match(nearest, kind, sameSize ? Config.EMPTY : selection.size(), String.join("; ", fallback));
    }

    /** @param wholeArch whether several devices may answer together */
    private static List<CurrentResults> unambiguous(Runs runs, List<CurrentResults> allCurrent, boolean wholeArch) {
        boolean sizes = allCurrent.stream().map(CurrentResults::size).distinct().count() > 1;
        boolean devices = !wholeArch
                && allCurrent.stream().map(CurrentResults::device).distinct().count() > 1;
        if (sizes || (!wholeArch && allCurrent.size() > 1)) {
            String flags = !sizes ? "--arch or --device" : devices ? "--arch or --device, and --size" : "--size";
            throw Problem.badInput("several results of " + runs.name() + " match; choose with " + flags + ":"
                    + CurrentResults.listed(allCurrent)
                    + "\n--all answers for every architecture and size"
                    + (devices ? ", and `warptune compare` finds one config for all devices." : "."));
        }
        return allCurrent;
    }

    private static List<CurrentResults> passed(List<CurrentResults> allCurrent) {
        return allCurrent.stream().filter(CurrentResults::anyPassed).toList();
    }

    private static List<CurrentResults> least(
            List<CurrentResults> allCurrent, ToDoubleFunction<CurrentResults> measure) {
        double least = allCurrent.stream().mapToDouble(measure).min().orElseThrow();
        return allCurrent.stream()
                .filter(current -> measure.applyAsDouble(current) <= least + ROUNDING)
                .toList();
    }
}
