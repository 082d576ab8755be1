package dev.warptune.coordinator.query;

import dev.warptune.common.config.Config;
import dev.warptune.common.content.Hash;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.store.Store;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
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
            Set<Long> seen = new HashSet<>();
            for (Standing.Entry entry : standing.entries()) {
                store.results(entry.id(), result -> {
                    if (standing.entries().size() == 1 || seen.add(result.index())) {
                        rows.accept(ResultRow.of(entry.target(), result));
                    }
                });
            }
        }
    }

    public Best best(String name, Selection selection) {
        List<Standing> matches = matching(name, selection);
        if (matches.stream().anyMatch(standing -> !standing.newest().kind().replayed())) {
            matches = matches.stream()
                    .filter(standing -> !standing.newest().kind().replayed())
                    .toList();
        }
        if (matches.size() > 1) {
            throw Problem.badInput(
                    "several results of " + name + " match; choose with --arch, --device or --size:" + listed(matches));
        }
        Standing standing = matches.get(0);
        return standing.best(this::failures)
                .orElseThrow(() -> Problem.noAnswer("no variant of " + name + " has passed on " + described(standing)
                        + "; see why with: warptune status "
                        + standing.entries().get(0).campaign().id()));
    }

    private Set<Config> failures(Standing.Entry run) {
        Set<Config> failed = new HashSet<>();
        if (!run.target().progress().failures().isEmpty()) {
            store.results(run.id(), result -> {
                if (result.outcome() instanceof Outcome.Failed) {
                    failed.add(result.config());
                }
            });
        }
        return failed;
    }

    private List<Standing> matching(String name, Selection selection) {
        List<CampaignRecord> runs = runs(name);
        Hash latest = runs.get(runs.size() - 1).source();
        List<CampaignRecord> older =
                runs.stream().filter(run -> !run.source().equals(latest)).toList();
        List<Standing> standings = Standing.of(
                runs.stream().filter(run -> run.source().equals(latest)).toList());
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
        return (target.kind().device() + " (" + target.kind().arch() + ") " + target.size()).strip();
    }
}
