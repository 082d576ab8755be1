package dev.warptune.cli.command;

import dev.warptune.cli.answers.Answers;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.exchange.Archive;
import dev.warptune.coordinator.exchange.Formats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Write a campaign's results to one file, which `import` reads on any machine.")
final class ExportCommand implements Callable<Integer> {
    private final Context context;

    @Mixin
    private SelectionOptions selection;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            completionCandidates = Names.class,
            description = "One of: ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
    private String format = Formats.OWN;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Gzipped if its name ends in .gz, and replaced once the new one is whole. Default: stdout.")
    private @Nullable Path file;

    record Written(String file, long bytes, int targets, long results) {}

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Formats.names().iterator();
        }
    }

    ExportCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        Formats.Exporter exporter = Formats.exporter(format);
        Archive archive;
        try (Answers answers = context.answers()) {
            archive = answers.export(selection.name(), selection.selection());
        }
        if (file == null || file.toString().equals("-")) {
            exporter.write(archive, context.terminal().out());
            if (context.terminal().out().checkError()) {
                throw Problem.environment("cannot write all of the export to stdout");
            }
            return 0;
        }
        boolean gzipped = file.toString().endsWith(".gz");
        OutputFile.replace(file, out -> {
            if (gzipped) {
                exporter.writeGzipped(archive, out);
            } else {
                exporter.write(archive, out);
            }
        });
        Written written = new Written(
                file.toString(),
                Files.size(file),
                archive.targets().size(),
                archive.targets().stream()
                        .mapToLong(target -> target.results().size())
                        .sum());
        context.answer(
                written,
                () -> context.terminal()
                        .print(String.format(
                                Locale.ROOT,
                                "Wrote %,d results in %,d bytes to %s",
                                written.results(),
                                written.bytes(),
                                written.file())));
        return 0;
    }
}
