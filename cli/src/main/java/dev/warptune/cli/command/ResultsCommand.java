package dev.warptune.cli.command;

import dev.warptune.cli.answers.Answers;
import dev.warptune.cli.terminal.Listings;
import dev.warptune.cli.terminal.ResultsCsv;
import dev.warptune.common.json.JsonArray;
import dev.warptune.coordinator.query.ResultRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "List every variant, failures included.")
final class ResultsCommand implements Callable<Integer> {
    private final Context context;

    @Mixin
    private SelectionOptions selection;

    @Option(
            names = "--format",
            paramLabel = "table|csv|json",
            description = "A table is sorted by time; the others are streamed.")
    private Format format = Format.TABLE;

    enum Format {
        TABLE,
        CSV,
        JSON
    }

    ResultsCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        try (Answers answers = context.answers()) {
            Consumer<Consumer<ResultRow>> source =
                    rows -> answers.results(selection.name(), selection.selection(), rows);
            if (context.json() || format == Format.JSON) {
                JsonArray array = new JsonArray(context.terminal().out());
                source.accept(array::accept);
                array.finish();
            } else if (format == Format.CSV) {
                ResultsCsv.write(source, context.terminal().out());
            } else {
                List<ResultRow> rows = new ArrayList<>();
                source.accept(rows::add);
                Listings.results(context.terminal(), rows);
            }
        }
        return 0;
    }
}
