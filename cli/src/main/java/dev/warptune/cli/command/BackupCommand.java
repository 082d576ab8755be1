package dev.warptune.cli.command;

import dev.warptune.cli.answers.Answers;
import dev.warptune.common.problem.FileFailure;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.store.Backup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Write the whole store to one file. A coordinator may be running.")
final class BackupCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(
            paramLabel = "FILE",
            description = "An earlier backup of this name is replaced once the new one is whole.")
    private Path file;

    record Written(String file, long bytes) {}

    BackupCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        if (Files.isDirectory(file) || (Files.exists(file) && Files.size(file) > 0 && !Backup.beginsLikeOne(file))) {
            throw Problem.badInput(file + " exists and is not a backup; name another file");
        }
        try (Answers answers = context.answers();
                DraftFile draft = new DraftFile(file, Backup::beginsLikeOne)) {
            answers.backup(draft.out());
            Backup.verify(draft.path(), "what was received");
            draft.publish();
        } catch (IOException e) {
            throw Problem.environment(
                    "cannot write the backup " + file + ": "
                            + (e instanceof NoSuchFileException ? "there is no such folder" : FileFailure.words(e)),
                    e);
        }
        Written written = new Written(file.toString(), Files.size(file));
        context.answer(
                written,
                () -> context.terminal()
                        .print(String.format(Locale.ROOT, "Wrote %,d bytes to %s", written.bytes(), file)));
        return 0;
    }
}
