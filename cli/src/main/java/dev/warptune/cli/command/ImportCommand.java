package dev.warptune.cli.command;

import dev.warptune.cli.terminal.Summary;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.exchange.Archive;
import dev.warptune.coordinator.exchange.Formats;
import dev.warptune.coordinator.query.Imported;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Add results that were measured elsewhere. They stay apart from those measured here.")
final class ImportCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "FILE", description = "As `warptune export` wrote it, gzipped or not.")
    private Path file;

    @Option(names = "--name", paramLabel = "NAME", description = "For the campaign. Default: the name in the file.")
    private @Nullable String name;

    ImportCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw Problem.badInput(file + " is not a file; a folder or a pipe cannot be imported");
        }
        Archive read = Formats.read(() -> Files.newInputStream(file), file.toString());
        Archive archive = name == null ? read : read.named(name);
        String origin = String.valueOf(file.getFileName());
        Imported imported =
                context.change(store -> Imported.into(store, archive, origin), remote -> remote.take(archive, origin));
        context.answer(imported, () -> Summary.print(context.terminal(), imported.campaign()));
        if (!imported.added()) {
            context.terminal().note("The store had these results already; nothing was changed.");
        }
        return 0;
    }
}
