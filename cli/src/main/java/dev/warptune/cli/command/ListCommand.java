package dev.warptune.cli.command;

import dev.warptune.cli.answers.FleetAnswers;
import dev.warptune.cli.terminal.Choices;
import dev.warptune.coordinator.query.Holding;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Show what the store holds: each campaign's devices, sizes and winners.")
final class ListCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "NAME", arity = "0..1", description = "Only this campaign, by its name or id.")
    private @Nullable String name;

    @Option(names = "--names", description = "Only the campaigns' names, one to a line.")
    private boolean names;

    ListCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        try (FleetAnswers answers = context.answers()) {
            if (names) {
                List<String> all = name == null
                        ? answers.names()
                        : List.of(answers.status(name).name());
                context.answer(all, () -> all.forEach(context.terminal()::print));
            } else {
                List<Holding> holdings = answers.holdings(name);
                context.answer(holdings, () -> Choices.holdings(context.terminal(), holdings));
            }
        }
        return 0;
    }
}
