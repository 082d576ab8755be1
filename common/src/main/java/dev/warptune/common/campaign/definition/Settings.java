package dev.warptune.common.campaign.definition;

import dev.warptune.common.campaign.Budget;
import dev.warptune.common.campaign.Objective;
import dev.warptune.common.campaign.Search;
import dev.warptune.common.campaign.document.Durations;
import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.document.Mapping;
import dev.warptune.common.campaign.document.Numbers;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.problem.Spelling;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.Timing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** How a campaign is run and judged, as opposed to what it runs. */
public record Settings(Search search, Limits limits, Objective objective, Timing timing) {
    public static Settings read(Mapping top, Set<String> metrics) {
        Objective objective =
                top.find("objective").map(entry -> objective(entry, metrics)).orElse(new Objective.Time());
        Optional<Mapping> timing = top.find("timing").map(entry -> entry.section("cache", "samples"));
        Timing.Cache cache = timing.flatMap(keys -> keys.find("cache"))
                .map(entry -> entry.oneOf(Timing.Cache.values()))
                .orElse(Timing.DEFAULT.cache());
        Integer samples = timing.flatMap(keys -> keys.find("samples"))
                .map(Settings::samples)
                .orElse(null);
        return new Settings(
                top.find("search").map(Settings::search).orElse(Search.DEFAULT),
                top.find("limits").map(Settings::limits).orElse(Limits.DEFAULT),
                objective,
                new Timing(cache, objective instanceof Objective.Energy, samples));
    }

    private static int samples(Entry entry) {
        long count = Numbers.parseWhole(entry.text()).orElse(0);
        if (count < 1 || count > Timing.MOST_SAMPLES) {
            throw entry.mistake("expected a whole number from 1 to " + Timing.MOST_SAMPLES + " but found "
                    + Entry.quote(entry.text()));
        }
        return (int) count;
    }

    private static Search search(Entry entry) {
        if (entry.isText()) {
            return new Search(entry.text(), Search.DEFAULT.budget(), Search.DEFAULT.seed());
        }
        Mapping search = entry.section("strategy", "budget", "seed");
        return new Search(
                search.find("strategy").map(Entry::text).orElse(Search.DEFAULT.strategy()),
                search.find("budget").map(Settings::budget).orElse(Search.DEFAULT.budget()),
                search.find("seed").map(Settings::seed).orElse(Search.DEFAULT.seed()));
    }

    public static Budget budget(Entry entry) {
        String text = entry.text();
        try {
            return Budget.parse(text);
        } catch (Problem e) {
            throw entry.mistake(e.getMessage());
        }
    }

    public static long seed(Entry entry) {
        return Numbers.parseWhole(entry.text())
                .orElseThrow(() -> entry.mistake("expected a 64-bit integer but found " + Entry.quote(entry.text())));
    }

    private static Limits limits(Entry entry) {
        Mapping limits = entry.section("compile", "run");
        return new Limits(
                limits.find("compile").map(Settings::duration).orElse(Limits.DEFAULT.compile()),
                limits.find("run").map(Settings::duration).orElse(Limits.DEFAULT.run()));
    }

    private static Duration duration(Entry entry) {
        return Durations.parse(entry.text())
                .or(() -> entry.text().matches("[0-9.]+") ? Durations.parse(entry.text() + "s") : Optional.empty())
                .orElseThrow(() -> entry.mistake(Entry.quote(entry.text())
                        + " is not a time between 1ms and 365d; write it as 500ms, 10s or 2m"));
    }

    private static Objective objective(Entry entry, Set<String> metrics) {
        if (entry.isText()) {
            if (metrics.contains(entry.text()) && !isBuiltIn(entry.text())) {
                throw entry.mistake("say which way is better: {maximize: " + entry.text() + "} or {minimize: "
                        + entry.text() + "}");
            }
            return goal(entry, false, metrics);
        }
        Mapping objective = entry.section("maximize", "minimize");
        boolean maximize = objective.find("maximize").isPresent();
        if (maximize == objective.find("minimize").isPresent()) {
            throw entry.mistake("give one of maximize and minimize");
        }
        return goal(objective.require(maximize ? "maximize" : "minimize"), maximize, metrics);
    }

    private static Objective goal(Entry entry, boolean maximize, Set<String> metrics) {
        String name = entry.text();
        if (isBuiltIn(name) && !maximize) {
            return name.equals("time") ? new Objective.Time() : new Objective.Energy();
        } else if (metrics.contains(name)) {
            return new Objective.Metric(name, maximize);
        } else if (isBuiltIn(name)) {
            throw entry.mistake(name + " can only be minimized");
        }
        List<String> known = new ArrayList<>(List.of("time", "energy"));
        known.addAll(metrics);
        throw entry.mistake("unknown objective " + Entry.quote(name) + Spelling.advice(name, known));
    }

    private static boolean isBuiltIn(String name) {
        return name.equals("time") || name.equals("energy");
    }
}
