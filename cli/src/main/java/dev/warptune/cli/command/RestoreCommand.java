package dev.warptune.cli.command;

import dev.warptune.cli.terminal.Listings;
import dev.warptune.coordinator.query.CampaignStatus;
import dev.warptune.coordinator.query.Queries;
import dev.warptune.coordinator.store.Backup;
import dev.warptune.coordinator.store.Repair;
import dev.warptune.coordinator.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Add a backup's campaigns to the store. Those already there stay as they are, and a coordinator may be running."
                        + " A damaged store is moved aside first.")
final class RestoreCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "FILE", description = "As `warptune backup` wrote it.")
    private Path file;

    RestoreCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        Backup.verify(file, file.toString());
        if (context.serverNamed().isEmpty()) {
            Repair.Report repaired = Repair.restoring(context.data(), file);
            if (repaired.damage() != null) {
                context.terminal().note(RepairCommand.words(repaired));
                context.terminal().note("All that the backup has is in the new store.");
            }
        }
        List<CampaignStatus> all = context.change(this::restoreHere, remote -> remote.restore(file));
        context.answer(all, () -> Listings.campaigns(context.terminal(), all));
        return 0;
    }

    private List<CampaignStatus> restoreHere(Store store) {
        store.backup().restore(file, file.toString());
        return new Queries(store, store::campaigns).statuses();
    }
}
