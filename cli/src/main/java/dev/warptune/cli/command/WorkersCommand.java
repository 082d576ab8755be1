package dev.warptune.cli.command;

import dev.warptune.cli.terminal.Listings;
import dev.warptune.coordinator.query.WorkerStatus;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(description = "List the fleet's devices.")
final class WorkersCommand implements Callable<Integer> {
    private final Context context;

    WorkersCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        List<WorkerStatus> workers = context.remote().workers();
        context.answer(workers, () -> Listings.workers(context.terminal(), workers));
        return 0;
    }
}
