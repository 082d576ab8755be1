package dev.warptune.cli.command;

import dev.warptune.cli.answers.Answers;
import dev.warptune.cli.terminal.Summary;
import dev.warptune.coordinator.query.Best;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Print the config to use.")
final class BestCommand implements Callable<Integer> {
    private final Context context;

    @Mixin
    private SelectionOptions selection;

    @SuppressWarnings("UnusedVariable")
    @Option(names = "--exact", description = "Accept only results for this very device and size. Every answer is one.")
    private boolean exact;

    BestCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        try (Answers answers = context.answers()) {
            Best best = answers.best(selection.name(), selection.selection());
            context.answer(best, () -> Summary.print(context.terminal(), best));
            if (!best.confirmed()) {
                context.terminal().warning("this is only the leader so far: no final round has confirmed it");
            }
        }
        return 0;
    }
}
