package dev.warptune.cli.command;

import dev.warptune.cli.answers.Answers;
import dev.warptune.cli.terminal.Matrix;
import dev.warptune.coordinator.query.Comparison;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Set a campaign's devices side by side.")
final class CompareCommand implements Callable<Integer> {
    private final Context context;

    @Mixin
    private SelectionOptions selection;

    CompareCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        try (Answers answers = context.answers()) {
            Comparison comparison = answers.compare(selection.name(), Comparison.Question.about(selection.selection()));
            context.answer(comparison, () -> Matrix.print(context.terminal(), comparison));
        }
        return 0;
    }
}
