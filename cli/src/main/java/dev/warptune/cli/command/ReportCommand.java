package dev.warptune.cli.command;

import dev.warptune.cli.answers.FleetAnswers;
import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Write a campaign's dashboard as one HTML file, which opens offline.")
final class ReportCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "NAME", description = "A campaign's name or id.")
    private String name;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Replaced once the new one is whole. Default: stdout.")
    private @Nullable Path file;

    record Written(String file, long bytes) {}

    ReportCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        Path named = file == null || file.toString().equals("-") ? null : file;
        if (named == null && context.json()) {
            throw Problem.badInput("a report is HTML, so with --json it needs -o FILE");
        }
        byte[] page;
        try (FleetAnswers answers = context.answers()) {
            page = answers.report(name);
        }
        if (named == null) {
            context.terminal().out().write(page);
            return 0;
        }
        OutputFile.replace(named, out -> out.write(page));
        context.answer(
                new Written(named.toString(), page.length),
                () -> context.terminal()
                        .print(String.format(Locale.ROOT, "Wrote %,d bytes to %s", page.length, named)));
        return 0;
    }
}
