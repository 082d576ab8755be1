package dev.warptune.cli.command;

import dev.warptune.cli.answers.FleetAnswers;
import dev.warptune.cli.terminal.Choices;
import dev.warptune.cli.terminal.Summary;
import dev.warptune.common.json.Json;
import dev.warptune.common.thread.Threads;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.Result;
import dev.warptune.coordinator.query.Best;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Print the config to use.")
final class BestCommand implements Callable<Integer> {
    private final Context context;

    @Mixin
    private SelectionOptions selection;

    @Mixin
    private WithinOption within;

    @Option(names = "--exact", description = "Refuse to fall back to another size, device or architecture.")
    private boolean exact;

    @Option(names = "--all", description = "Answer for every architecture and size that has results.")
    private boolean all;

    BestCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        // Prepare Jackson's readers in parallel: building them takes as long as opening the store.
        Threads.start("json", () -> {
            Json.mapper().readerFor(CampaignRecord.class);
            Json.mapper().readerFor(Result.class);
        });
        try (FleetAnswers answers = context.answers()) {
            if (all) {
                List<Best> choices = answers.choices(selection.name(), selection.selection(), within.percent());
                context.answer(choices, () -> Choices.print(context.terminal(), choices));
                return 0;
            }
            Best best = answers.best(selection.name(), selection.selection(), exact, within.percent());
            context.answer(best, () -> Summary.print(context.terminal(), best));
            if (!best.confirmed() && best.devices().size() < 2 && best.importedFrom() == null) {
                context.terminal().warning("this is only the leader so far: no final round has confirmed it");
            }
        }
        return 0;
    }
}
