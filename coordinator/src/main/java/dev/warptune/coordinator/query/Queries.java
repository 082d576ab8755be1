package dev.warptune.coordinator.query;

import dev.warptune.common.campaign.Submission;
import dev.warptune.common.content.Hash;
import dev.warptune.common.outcome.MachineCode;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.exchange.Archive;
import dev.warptune.coordinator.exchange.Row;
import dev.warptune.coordinator.exchange.Section;
import dev.warptune.coordinator.explain.Analysis;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.history.Verdict;
import dev.warptune.coordinator.store.Store;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A name is a campaign's name or its id. A name stands for the runs of that campaign's latest source. */
public final class Queries {
    private final Store store;
    private final Supplier<List<CampaignRecord>> campaigns;

    /** @param campaigns the oldest first */
    public Queries(Store store, Supplier<List<CampaignRecord>> campaigns) {
        this.store = store;
        this.campaigns = campaigns;
    }

    public List<CampaignStatus> statuses() {
        return campaigns.get().stream().map(CampaignStatus::of).toList();
    }

    /** Of several runs with the name, the newest. */
    public CampaignStatus status(String name) {
        List<CampaignRecord> runs = runs(name);
        return CampaignStatus.of(runs.get(runs.size() - 1));
    }

    /** Fails before the first row if there is none. */
    public void results(String name, Selection selection, Consumer<ResultRow> rows) {
        for (Standing standing : matching(name, selection)) {
            standing.results(store, (entry, result) -> rows.accept(ResultRow.of(entry, result)));
        }
    }

    public Best best(String name, Selection selection) {
        Standing.Answer answer = answer(name, only(name, selection));
        return Best.of(answer.run(), answer.verdict());
    }

    /** @param configs as typed: none for the whole campaign, or those to set side by side */
    public Explanation explain(String name, Selection selection, List<String> configs) {
        Standing standing = only(name, selection);
        Standing.Answer answer = answer(name, standing);
        Verdict verdict = answer.verdict();
        Sections sections = new Sections(store);
        Section section = sections.of(standing);
        Analysis analysis = configs.isEmpty()
                ? Analysis.of(section, verdict)
                : Analysis.comparing(
                        section,
                        verdict,
                        configs,
                        config -> sections.instance(answer.run())
                                .flatMap(instance -> instance.space().violatedBy(config))
                                .map(constraint -> constraint.expression().toString()));
        return Explanation.of(answer.run().campaign(), section, verdict, analysis);
    }

    public MachineCode machineCode(Hash code) {
        return store.machineCode(code)
                .orElseThrow(() -> Problem.noAnswer("the machine code " + code.brief()
                        + " was not kept: the kernel, or the campaign's kernels together, are past the limit"));
    }

    /** The files of the newest run. */
    public Submission submission(String name) {
        List<CampaignRecord> runs = runs(name);
        CampaignRecord run = runs.get(runs.size() - 1);
        if (run.origin() != null) {
            throw Problem.noAnswer(run.name() + " was imported, which brings no source; tune its campaign file here");
        }
        return run.request().submission();
    }

    public Archive export(String name, Selection selection) {
        List<Standing> standings = preferred(name, selection);
        Sections sections = new Sections(store);
        List<Section> targets = standings.stream().map(sections::of).toList();
        CampaignRecord newest = standings.stream()
                .map(standing -> standing.entries().get(0).campaign())
                .max(Comparator.comparing(CampaignRecord::created))
                .orElseThrow();
        List<MachineCode> code = targets.stream()
                .flatMap(target -> target.results().stream())
                .map(Row::machineCode)
                .filter(Objects::nonNull)
                .distinct()
                .flatMap(hash -> store.machineCode(hash).stream())
                .toList();
        return new Archive(Archive.VERSION, newest.name(), newest.source(), newest.created(), targets, code);
    }

    private Standing.Answer answer(String name, Standing standing) {
        return standing.answer(store)
                .orElseThrow(() -> Problem.noAnswer("no variant of " + name + " has passed on " + described(standing)
                        + "; see why with: warptune status "
                        + standing.entries().get(0).campaign().id()));
    }

    private Standing only(String name, Selection selection) {
        List<Standing> matches = preferred(name, selection);
        if (matches.size() > 1) {
            throw Problem.badInput(
                    "several results of " + name + " match; choose with --arch, --device or --size:" + listed(matches));
        }
        return matches.get(0);
    }

    /** Never a mixture of measured, imported and replayed results. */
    private List<Standing> preferred(String name, Selection selection) {
        List<Standing> matches = matching(name, selection);
        int first = matches.stream().mapToInt(Standing::precedence).min().orElseThrow();
        return matches.stream()
                .filter(standing -> standing.precedence() == first)
                .toList();
    }

    /** An import neither outdates our own source nor is outdated by it. */
    private List<Standing> matching(String name, Selection selection) {
        List<CampaignRecord> runs = runs(name);
        List<CampaignRecord> own =
                runs.stream().filter(run -> run.origin() == null).toList();
        Predicate<CampaignRecord> current = run -> run.origin() != null
                || run.source().equals(own.get(own.size() - 1).source());
        List<CampaignRecord> older = runs.stream().filter(current.negate()).toList();
        List<Standing> standings = Standing.of(runs.stream().filter(current).toList());
        List<Standing> matches = standings.stream()
                .filter(standing -> selection.matches(standing.newest()))
                .toList();
        if (matches.isEmpty()) {
            String has = standings.isEmpty()
                    ? " has no results yet."
                    : " has no result that matches. It has:" + listed(standings);
            String stale = older.isEmpty()
                    ? ""
                    : "\nRuns of an older source, such as "
                            + older.get(older.size() - 1).id() + ", answer to their id.";
            throw Problem.noAnswer(name + has + stale);
        }
        return matches;
    }

    private List<CampaignRecord> runs(String name) {
        List<CampaignRecord> all = campaigns.get();
        List<CampaignRecord> byId =
                all.stream().filter(run -> run.id().equals(name)).toList();
        List<CampaignRecord> runs = byId.isEmpty()
                ? all.stream().filter(run -> run.name().equals(name)).toList()
                : byId;
        if (runs.isEmpty()) {
            String known =
                    all.stream().map(CampaignRecord::name).distinct().limit(20).collect(Collectors.joining(", "));
            throw Problem.noAnswer(
                    "no campaign has the name or id '" + name + "'" + (all.isEmpty() ? "" : "; there are: " + known));
        }
        return runs;
    }

    private static String listed(List<Standing> standings) {
        return standings.stream().map(standing -> "\n  " + described(standing)).collect(Collectors.joining());
    }

    private static String described(Standing standing) {
        TargetRecord target = standing.newest();
        return (target.kind().device() + " (" + target.kind().arch() + ") " + target.size()).strip()
                + (standing.imported() ? ", imported" : "");
    }
}
