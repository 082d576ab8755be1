package dev.warptune.cli.answers;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.content.Hash;
import dev.warptune.common.outcome.MachineCode;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.dashboard.Views;
import dev.warptune.coordinator.exchange.Archive;
import dev.warptune.coordinator.query.Best;
import dev.warptune.coordinator.query.CampaignStatus;
import dev.warptune.coordinator.query.Comparison;
import dev.warptune.coordinator.query.Drift;
import dev.warptune.coordinator.query.Explanation;
import dev.warptune.coordinator.query.Gaps;
import dev.warptune.coordinator.query.Holding;
import dev.warptune.coordinator.query.Queries;
import dev.warptune.coordinator.query.ResultRow;
import dev.warptune.coordinator.query.Selection;
import dev.warptune.coordinator.store.DataFolder;
import dev.warptune.coordinator.store.Store;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the store without locking the data folder, so it starts no broker and disturbs no run. */
public final class LocalAnswers implements FleetAnswers {
    private final DataFolder data;
    private final Optional<Store> store;

    public LocalAnswers(DataFolder data) {
        this.data = data;
        store = Store.read(data);
    }

    @Override
    public List<CampaignStatus> statuses() {
        return store.isPresent()
                ? queries().statuses().stream().map(this::explained).toList()
                : List.of();
    }

    @Override
    public CampaignStatus status(String name) {
        return explained(queries().status(name));
    }

    @Override
    public void results(String name, Selection selection, Consumer<ResultRow> rows) {
        queries().results(name, selection, rows);
    }

    @Override
    public Best best(String name, Selection selection, boolean exact) {
        return queries().best(name, selection, exact);
    }

    @Override
    public List<Best> choices(String name, Selection selection) {
        return queries().choices(name, selection);
    }

    @Override
    public Best best(String name, Selection selection, boolean exact, @Nullable Double withinPercent) {
        return queries().best(name, selection, exact, withinPercent);
    }

    @Override
    public List<Best> choices(String name, Selection selection, @Nullable Double withinPercent) {
        return queries().choices(name, selection, withinPercent);
    }

    @Override
    public List<String> names() {
        return store.isPresent() ? queries().names() : List.of();
    }

    @Override
    public List<Holding> holdings(@Nullable String name) {
        return store.isPresent() || name != null ? queries().holdings(name) : List.of();
    }

    @Override
    public Comparison compare(String name, Comparison.Question question) {
        return queries().compare(name, question);
    }

    public Gaps gaps(String name, Comparison.Question question) {
        return queries().gaps(name, question);
    }

    @Override
    public Drift drift(@Nullable String before, String after, Selection selection, double tolerancePercent) {
        return queries().drift(before, after, selection, tolerancePercent);
    }

    @Override
    public Explanation explain(String name, Selection selection, List<String> configs) {
        return queries().explain(name, selection, configs);
    }

    @Override
    public MachineCode machineCode(Hash code) {
        return queries().machineCode(code);
    }

    @Override
    public LocalCampaign campaign(String id) {
        return new LocalCampaign(Campaign.of(queries().submission(id), store().blobs()), store().blobs());
    }

    @Override
    public Archive export(String name, Selection selection) {
        return queries().export(name, selection);
    }

    @Override
    public byte[] report(String name) {
        return new Views(queries(), this::explained).report(name);
    }

    @Override
    public void backup(OutputStream to) throws IOException {
        store().backup().write(to);
    }

    @Override
    public void close() {
        store.ifPresent(Store::close);
    }

    private CampaignStatus explained(CampaignStatus status) {
        return status.seenIn(data);
    }

    private Queries queries() {
        return new Queries(store());
    }

    private Store store() {
        return store.orElseThrow(() ->
                Problem.noAnswer("nothing is stored in " + data.root() + " yet; `warptune tune` runs a campaign"));
    }
}
