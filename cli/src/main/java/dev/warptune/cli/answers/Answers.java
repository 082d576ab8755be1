package dev.warptune.cli.answers;

import dev.warptune.coordinator.query.Best;
import dev.warptune.coordinator.query.CampaignStatus;
import dev.warptune.coordinator.query.ResultRow;
import dev.warptune.coordinator.query.Selection;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Consumer;

/** The questions that need no running coordinator. */
public interface Answers extends AutoCloseable {
    List<CampaignStatus> statuses();

    CampaignStatus status(String name);

    void results(String name, Selection selection, Consumer<ResultRow> rows);

    Best best(String name, Selection selection);

    void backup(OutputStream to) throws IOException;

    @Override
    void close();
}
