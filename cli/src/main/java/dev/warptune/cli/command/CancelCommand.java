package dev.warptune.cli.command;

import dev.warptune.coordinator.query.CampaignStatus;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Stop a campaign. Its results stay.")
final class CancelCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(
            paramLabel = "ID",
            description = "A campaign's id, or its name for the newest of its running campaigns.")
    private String name;

    CancelCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        CampaignStatus status = context.remote().cancel(name);
        context.answer(
                status, () -> context.terminal().print(status.name() + " (" + status.id() + ") is " + status.state()));
        return 0;
    }
}
