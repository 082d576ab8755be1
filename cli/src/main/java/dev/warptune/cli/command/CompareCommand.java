package dev.warptune.cli.command;

import dev.warptune.cli.answers.FleetAnswers;
import dev.warptune.cli.terminal.Changes;
import dev.warptune.cli.terminal.Matrix;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.query.Comparison;
import dev.warptune.coordinator.query.Drift;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Set a campaign's devices side by side, or judge one run against another.")
final class CompareCommand implements Callable<Integer> {
    private final Context context;

    @Mixin
    private SelectionOptions selection;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "LATER",
            description = "A run to judge against NAME. Exits 1 if it is slower.")
    private @Nullable String later;

    @Option(names = "--previous", description = "Judge NAME's newest run against the one before it.")
    private boolean previous;

    @Option(
            names = "--tolerance",
            paramLabel = "PERCENT",
            description = "Of two runs, the change that does not count. Default: 2.")
    private @Nullable String tolerance;

    @Option(
            names = "--within",
            paramLabel = "PERCENT",
            description = "Find the fewest configs that keep every device this near its best. Default: 5.")
    private @Nullable String within;

    @Option(
            names = "--origin",
            paramLabel = "ORIGIN",
            description = "${COMPLETION-CANDIDATES}. Default: the first that has results.")
    private Comparison.@Nullable Source origin;

    @Mixin
    private FillOptions fill;

    CompareCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        boolean twoRuns = later != null || previous;
        if (later != null && previous) {
            throw Problem.badInput("give a second run or --previous, not both");
        } else if (twoRuns && (within != null || origin != null || fill.wanted())) {
            throw Problem.badInput("--within, --origin and --fill are for comparing devices, not two runs");
        } else if (!twoRuns && tolerance != null) {
            throw Problem.badInput(
                    "--tolerance is for two runs: name a second, or give --previous. For devices there is --within");
        }
        return twoRuns ? runs() : devices();
    }

    private int runs() throws IOException {
        try (FleetAnswers answers = context.answers()) {
            Drift drift = answers.drift(
                    previous ? null : selection.name(),
                    Objects.requireNonNullElse(later, selection.name()),
                    selection.selection(),
                    percent("--tolerance", tolerance, Drift.TOLERANCE_PERCENT));
            context.answer(drift, () -> Changes.print(context.terminal(), drift));
            return drift.regressed() ? Problem.Kind.NO_ANSWER.exitStatus() : 0;
        }
    }

    private int devices() throws IOException, InterruptedException {
        Comparison.Question question = new Comparison.Question(
                selection.selection(), percent("--within", within, Comparison.WITHIN_PERCENT), origin);
        List<String> unmet = fill.wanted() ? fill.run(context, selection.name(), question) : List.of();
        try (FleetAnswers answers = context.answers()) {
            Comparison comparison = answers.compare(selection.name(), question);
            context.answer(comparison, () -> Matrix.print(context.terminal(), comparison));
        }
        if (!unmet.isEmpty()) {
            throw Problem.environment("cells are still missing: " + String.join("; ", unmet));
        }
        return 0;
    }

    static double percent(String option, @Nullable String typed, double otherwise) {
        try {
            return typed == null
                    ? otherwise
                    : new BigDecimal(typed.replaceFirst("%$", "").strip()).doubleValue();
        } catch (NumberFormatException e) {
            throw Problem.badInput(option + " takes a percentage such as 5 or 2.5%, not '" + typed + "'");
        }
    }
}
