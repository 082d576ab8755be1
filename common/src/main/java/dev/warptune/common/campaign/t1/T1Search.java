package dev.warptune.common.campaign.t1;

import dev.warptune.common.campaign.Budget;
import dev.warptune.common.campaign.definition.Settings;
import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.document.Mapping;
import dev.warptune.common.campaign.document.Numbers;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.space.Parameter;
import dev.warptune.common.space.Space;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Restates a T1 file's defaults as the baseline, and its Search and Budget as the search. */
final class T1Search {
    /** warptune's strategies, each with KTT's and Kernel Tuner's names for the same kind of search. */
    private static final Map<String, List<String>> STRATEGIES = Map.of(
            "auto", List.of(),
            "exhaustive", List.of("deterministic", "brute_force"),
            "random", List.of("random_sample"),
            "local", List.of("mls", "greedy_mls", "greedy_ils"),
            "genetic", List.of("genetic_algorithm"),
            "model", List.of("bayes_opt"));

    private enum Kind {
        CONFIGURATIONCOUNT,
        CONFIGURATIONFRACTION,
        TUNINGDURATION
    }

    private record Limit(Entry entry, Budget budget) {}

    private T1Search() {}

    /** Real files have defaults that break a condition, so each is kept only if it is valid with the earlier ones. */
    static Optional<Map<String, Entry>> baseline(Map<String, Mapping> parameters, Space space, T1Notes notes) {
        Map<String, Entry> written = new LinkedHashMap<>();
        Map<String, Value> wanted = new LinkedHashMap<>();
        for (Parameter parameter : space.parameters()) {
            Objects.requireNonNull(parameters.get(parameter.name()))
                    .find("Default")
                    .ifPresent(entry -> {
                        written.put(parameter.name(), entry);
                        among(entry, parameter.values())
                                .ifPresentOrElse(
                                        value -> wanted.put(parameter.name(), value),
                                        () -> notes.caveat(
                                                entry,
                                                "it is not one of the parameter's values, so the baseline has another"));
                    });
        }
        if (space.first(new Config(wanted), index -> true).isEmpty()) {
            // In a space that is slow to count, each failed search takes a second, so no more are tried.
            boolean tangled = space.countIfCheap().isEmpty();
            Map<String, Value> kept = new LinkedHashMap<>();
            wanted.forEach((name, value) -> {
                kept.put(name, value);
                if (tangled || space.first(new Config(kept), index -> true).isEmpty()) {
                    kept.remove(name);
                    notes.caveat(
                            Objects.requireNonNull(written.get(name)),
                            tangled
                                    ? "the defaults together break a condition, so the baseline need not have this one"
                                    : "with the defaults before it, it breaks a condition, so the baseline has another value");
                }
            });
            wanted.keySet().retainAll(kept.keySet());
        }
        written.keySet().retainAll(wanted.keySet());
        written.replaceAll((name, entry) -> entry.as(String.valueOf(wanted.get(name))));
        return Optional.of(written).filter(values -> !values.isEmpty());
    }

    private static Optional<Value> among(Entry written, List<Value> values) {
        if (written.items().size() != 1 || !written.items().get(0).isText()) {
            return Optional.empty();
        }
        String text = written.items().get(0).text();
        Optional<BigDecimal> number = Numbers.parse(text).flatMap(Datum::number);
        return values.stream()
                .filter(value -> value.toString().equals(text)
                        || (number.isPresent() && number.equals(Datum.of(value).number())))
                .findFirst();
    }

    static Optional<Entry> read(Mapping top, Space space, T1Notes notes) {
        Map<String, Entry> search = new LinkedHashMap<>();
        List<Limit> limits = new ArrayList<>();
        for (Entry item : top.items("Budget")) {
            Mapping budget = notes.fields(item, "Type", "BudgetValue");
            limits.add(limit(budget.require("Type").oneOf(Kind.values()), budget.require("BudgetValue"), space));
        }
        top.find("Search")
                .map(entry -> notes.fields(entry, "Name", "Attributes"))
                .ifPresent(section -> {
                    section.find("Name").ifPresent(name -> {
                        String theirs = name.text().toLowerCase(Locale.ROOT);
                        String ours = STRATEGIES.entrySet().stream()
                                .filter(known -> known.getKey().equals(theirs)
                                        || known.getValue().contains(theirs))
                                .map(Map.Entry::getKey)
                                .findFirst()
                                .orElse(null);
                        if (ours == null) {
                            notes.caveat(
                                    name,
                                    "there is no strategy " + Entry.quote(name.text())
                                            + " here, so it is auto unless --strategy names another");
                        } else {
                            search.put("strategy", name.as(ours));
                        }
                    });
                    for (Entry item : section.items("Attributes")) {
                        Mapping attribute = notes.fields(item, "Name", "Value");
                        String name = attribute.require("Name").text();
                        switch (name) {
                            case "max_fevals" ->
                                limits.add(limit(Kind.CONFIGURATIONCOUNT, attribute.require("Value"), space));
                            case "time_limit" ->
                                limits.add(limit(Kind.TUNINGDURATION, attribute.require("Value"), space));
                            case "seed" -> search.put("seed", attribute.require("Value"));
                            default -> notes.idle(item.labelled(item.label() + "." + name));
                        }
                    }
                });
        tightest(limits, notes)
                .ifPresent(limit ->
                        search.put("budget", limit.entry().as(limit.budget().toString())));
        return search.values().stream().findFirst().map(first -> first.as(search));
    }

    /** In T1 the first limit to be reached ends the search. A campaign has a count or a time, not both. */
    private static Optional<Limit> tightest(List<Limit> limits, T1Notes notes) {
        List<Limit> alike = new ArrayList<>();
        for (Limit limit : limits) {
            if (limit.budget().getClass() == limits.get(0).budget().getClass()) {
                alike.add(limit);
            } else {
                notes.caveat(
                        limit.entry(),
                        "a search has a count or a time as its budget, not both, so this one is passed over");
            }
        }
        return alike.stream()
                .min(Comparator.comparingLong(limit -> limit.budget() instanceof Budget.Time time
                        ? time.limit().toMillis()
                        : ((Budget.Variants) limit.budget()).count()));
    }

    private static Limit limit(Kind kind, Entry entry, Space space) {
        BigDecimal number = Numbers.parse(entry.text())
                .flatMap(Datum::number)
                .filter(value -> value.signum() > 0 && value.doubleValue() < Long.MAX_VALUE)
                .orElseThrow(() -> entry.mistake(
                        "expected a number above 0 and below 2**63 but found " + Entry.quote(entry.text())));
        if (kind == Kind.CONFIGURATIONFRACTION && number.compareTo(BigDecimal.ONE) > 0) {
            throw entry.mistake("a fraction of the variants is at most 1");
        }
        String text = switch (kind) {
            case CONFIGURATIONCOUNT -> number.toPlainString();
            case TUNINGDURATION -> number.setScale(3, RoundingMode.CEILING).toPlainString() + "s";
            case CONFIGURATIONFRACTION ->
                number.multiply(
                                BigDecimal.valueOf(
                                        space.countIfCheap()
                                                .orElseThrow(
                                                        () -> entry.mistake(
                                                                "the variants take too long to count for a fraction; give a ConfigurationCount"))))
                        .setScale(0, RoundingMode.CEILING)
                        .toPlainString();
        };
        return new Limit(entry, Settings.budget(entry.as(text)));
    }
}
