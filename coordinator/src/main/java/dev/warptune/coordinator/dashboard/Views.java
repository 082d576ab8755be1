package dev.warptune.coordinator.dashboard;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.warptune.common.config.Value;
import dev.warptune.common.content.Hash;
import dev.warptune.common.json.Json;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.statistics.Allowance;
import dev.warptune.coordinator.query.Best;
import dev.warptune.coordinator.query.CampaignStatus;
import dev.warptune.coordinator.query.Dossier;
import dev.warptune.coordinator.query.Queries;
import dev.warptune.coordinator.query.Selection;
import dev.warptune.coordinator.store.Recent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The documents that the page draws, whether it fetches them or finds them in a report. types.d.ts describes them. */
public final class Views {
    /** Values go as text: JavaScript would round a 64-bit multiplier, and show 1.0 as 1. */
    private static final ObjectMapper MAPPER = Json.mapper()
            .copy()
            .registerModule(new SimpleModule().addSerializer(Value.class, ToStringSerializer.instance));

    private static final int ANSWERS_REMEMBERED = 8;
    private static final List<String> ABOUT_PEERS = List.of("compare", "cards");

    private final Recent<Hash, byte[]> memory;
    private final Queries queries;
    private final UnaryOperator<CampaignStatus> explained;

    /** @param runs the oldest first */
    record Campaign(List<RunLine> runs, List<Dossier.Cover> targets) {}

    /** @param explained updates a run's status and adds what the run is waiting for */
    public Views(Queries queries, UnaryOperator<CampaignStatus> explained) {
        this(queries, explained, newMemory());
    }

    Views(Queries queries, UnaryOperator<CampaignStatus> explained, Recent<Hash, byte[]> memory) {
        this.memory = memory;
        this.queries = queries;
        this.explained = explained;
    }

    /** @param target a {@link Dossier#key}; it and the name are empty where the question needs none */
    public byte[] answer(String question, String name, String target) {
        return switch (question) {
            case "campaigns" -> json(lines(queries.statuses()));
            case "campaign" -> json(campaign(name));
            case "sizes" -> json(sizes(name));
            default -> remembered(question, name, target);
        };
    }

    /** One HTML page, with every answer about the campaign in it. */
    public byte[] report(String name) {
        Campaign campaign = campaign(name);
        HtmlReport report = new HtmlReport(name);
        report.add("campaign", "", () -> campaign);
        report.add("sizes", "", () -> sizes(name));
        Map<List<Object>, Object> shared = new HashMap<>();
        for (Dossier dossier : queries.dossiers(name)) {
            for (String question : List.of("variants", "explain", "compare", "cards")) {
                List<Object> key = List.of(question, ABOUT_PEERS.contains(question) ? dossier.peers() : dossier.key());
                report.add(
                        question,
                        dossier.key(),
                        () -> shared.computeIfAbsent(key, first -> about(question, name, dossier)));
            }
        }
        return report.page();
    }

    /** A cache for the answers that require reading every result. */
    static Recent<Hash, byte[]> newMemory() {
        return new Recent<>(ANSWERS_REMEMBERED);
    }

    static byte[] json(Object document) {
        try {
            return MAPPER.writeValueAsBytes(document);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Object about(String question, String name, Dossier dossier) {
        return switch (question) {
            case "variants" -> Variants.of(dossier);
            case "explain" -> dossier.explanation();
            case "compare" -> queries.matrix(name, dossier.peers());
            case "cards" -> queries.slowCards(name, dossier.peers());
            default -> throw Problem.noAnswer("the dashboard has no question '" + question + "'");
        };
    }

    private List<Best> sizes(String name) {
        return queries.choices(name, new Selection(null, null, List.of()), Allowance.CHECKED_PERCENT);
    }

    private Campaign campaign(String name) {
        return new Campaign(
                lines(queries.statuses(name)),
                queries.dossiers(name).stream().map(Dossier::cover).toList());
    }

    private List<RunLine> lines(List<CampaignStatus> runs) {
        return runs.stream().map(explained).map(RunLine::of).toList();
    }

    private byte[] remembered(String question, String name, String key) {
        List<Dossier> all = queries.dossiers(name);
        Dossier dossier = all.stream()
                .filter(each -> each.key().equals(key))
                .findFirst()
                .orElseThrow(() -> Problem.noAnswer(name + " has no results for that device and size"));
        List<String> revisions = (ABOUT_PEERS.contains(question) ? all : List.of(dossier))
                .stream().map(Dossier::revision).toList();
        return memory.get(Hash.ofValues(question, name, key, revisions), () -> json(about(question, name, dossier)));
    }
}
