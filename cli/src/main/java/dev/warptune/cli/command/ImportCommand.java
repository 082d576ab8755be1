package dev.warptune.cli.command;

import dev.warptune.cli.terminal.Summary;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.exchange.Archive;
import dev.warptune.coordinator.exchange.Foreign;
import dev.warptune.coordinator.exchange.Formats;
import dev.warptune.coordinator.exchange.Labels;
import dev.warptune.coordinator.query.Imported;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Add results that were measured elsewhere. They stay apart from those measured here.")
final class ImportCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "FILE", description = "T4 results, a Kernel Tuner cache or an export; gzipped or not.")
    private Path file;

    @Option(names = "--name", paramLabel = "NAME", description = "For the campaign. Default: the name in the file.")
    private @Nullable String name;

    @Option(names = "--device", paramLabel = "TEXT", description = "The device's name. Default: the one in the file.")
    private @Nullable String device;

    @Option(names = "--arch", paramLabel = "ARCH", description = "Such as sm_80. Default: that of the device.")
    private @Nullable String arch;

    @Option(names = "--size", paramLabel = "NAME=VALUE", description = "Such as n=4096. Default: the size in the file.")
    private List<String> sizes = new ArrayList<>();

    ImportCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw Problem.badInput(file + " is not a file; a folder or a pipe cannot be imported");
        }
        Imported imported = take(() -> Files.newInputStream(file), new Labels(name, device, arch, sizes));
        context.answer(imported, () -> Summary.print(context.terminal(), imported.campaign()));
        imported.notes().forEach(context.terminal()::warning);
        if (!imported.added()) {
            context.terminal().note("The store had these results already; nothing was changed.");
        }
        return 0;
    }

    /** Checks the file locally first, so that a damaged one creates no store and is not uploaded. */
    private Imported take(Formats.Source source, Labels labels) throws IOException {
        if (Formats.isOwn(source)) {
            Archive archive = labels.on(Formats.read(source, file.toString()));
            String origin = String.valueOf(file.getFileName());
            return context.change(
                    store -> Imported.into(store, archive, origin), remote -> remote.take(archive, origin));
        }
        Foreign foreign = new Foreign(source, file.toString(), labels);
        return context.change(store -> Imported.into(store, foreign), remote -> remote.take(file, labels));
    }
}
