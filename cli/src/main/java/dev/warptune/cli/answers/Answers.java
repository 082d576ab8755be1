package dev.warptune.cli.answers;

import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.content.Hash;
import dev.warptune.common.outcome.MachineCode;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.exchange.Archive;
import dev.warptune.coordinator.query.Best;
import dev.warptune.coordinator.query.CampaignStatus;
import dev.warptune.coordinator.query.Comparison;
import dev.warptune.coordinator.query.Drift;
import dev.warptune.coordinator.query.Explanation;
import dev.warptune.coordinator.query.Holding;
import dev.warptune.coordinator.query.ResultRow;
import dev.warptune.coordinator.query.Selection;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The questions that need no running coordinator. */
public interface Answers extends AutoCloseable {
    List<CampaignStatus> statuses();

    CampaignStatus status(String name);

    void results(String name, Selection selection, Consumer<ResultRow> rows);

    /** Only for the very device and size. */
    default Best best(String name, Selection selection) {
        return best(name, selection, true);
    }

    Best best(String name, Selection selection, boolean exact);

    /** The config to use for each architecture and size. */
    List<Best> choices(String name, Selection selection);

    List<String> names();

    /** @param name null for every campaign */
    List<Holding> holdings(@Nullable String name);

    Comparison compare(String name, Comparison.Question question);

    /** @param before null for the run before the newest of {@code after} */
    Drift drift(@Nullable String before, String after, Selection selection, double tolerancePercent);

    Explanation explain(String name, Selection selection, List<String> configs);

    MachineCode machineCode(Hash code);

    /** A run's campaign, whose files can be read until this is closed. */
    LocalCampaign campaign(String id);

    Archive export(String name, Selection selection);

    /** One HTML page. */
    default byte[] report(String name) {
        throw Problem.environment("these answers come with no report");
    }

    void backup(OutputStream to) throws IOException;

    @Override
    void close();
}
