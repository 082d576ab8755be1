package dev.warptune.cli.answers;

import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.content.Hash;
import dev.warptune.common.outcome.MachineCode;
import dev.warptune.coordinator.exchange.Archive;
import dev.warptune.coordinator.query.Best;
import dev.warptune.coordinator.query.CampaignStatus;
import dev.warptune.coordinator.query.Explanation;
import dev.warptune.coordinator.query.ResultRow;
import dev.warptune.coordinator.query.Selection;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Consumer;

/** The queries that work without a running coordinator. */
public interface Answers extends AutoCloseable {
    List<CampaignStatus> statuses();

    CampaignStatus status(String name);

    void results(String name, Selection selection, Consumer<ResultRow> rows);

    Best best(String name, Selection selection);

    Explanation explain(String name, Selection selection, List<String> configs);

    MachineCode machineCode(Hash code);

    /** The campaign of the run with this id. Its files can be read until this object is closed. */
    LocalCampaign campaign(String id);

    Archive export(String name, Selection selection);

    void backup(OutputStream to) throws IOException;

    @Override
    void close();
}
