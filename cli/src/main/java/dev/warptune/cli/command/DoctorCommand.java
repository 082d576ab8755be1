package dev.warptune.cli.command;

import dev.warptune.cli.answers.Answers;
import dev.warptune.cli.answers.LocalAnswers;
import dev.warptune.cli.terminal.Table;
import dev.warptune.common.content.Scratch;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.store.Damage;
import dev.warptune.coordinator.store.DataFolder;
import dev.warptune.coordinator.store.Store;
import dev.warptune.worker.devices.Diagnosis;
import dev.warptune.worker.devices.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(description = "Say what this machine has and lacks, with the fix for each.")
final class DoctorCommand implements Callable<Integer> {
    private static final long ROOM_WANTED = 1L << 30;
    private static final String FOLDER_FIX =
            "name a folder that you can write to, with 1 GiB free, in --data or WARPTUNE_DATA";

    private final Context context;

    DoctorCommand(Context context) {
        this.context = context;
    }

    /** Exits with 0 even if something is missing, since reporting that is the job. Only a damaged store gives 3. */
    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Finding> findings = new ArrayList<>();
        findings.add(new Finding("Java", true, Runtime.version() + " in " + System.getProperty("java.home"), ""));
        try (Scratch scratch = Scratch.temporary()) {
            findings.addAll(Diagnosis.run(scratch.folder("diagnosis")));
        }
        Optional<Damage> damage = Optional.empty();
        try {
            damage = Store.examine(context.data());
            findings.add(damage.isPresent() ? damaged(damage.get()) : dataFolder());
        } catch (Problem problem) {
            findings.add(new Finding("data folder", false, problem.getMessage(), FOLDER_FIX));
        }
        context.serverNamed().map(this::server).ifPresent(findings::add);
        context.answer(findings, () -> {
            Table table = new Table("", "what", "found");
            for (Finding finding : findings) {
                table.add(finding.ok() ? "ok" : "missing", finding.subject(), finding.detail());
                if (!finding.ok()) {
                    table.add("", "", "Fix: " + finding.fix());
                }
            }
            context.terminal().print(table.toString());
        });
        return damage.isPresent() ? Problem.Kind.ENVIRONMENT.exitStatus() : 0;
    }

    private Finding damaged(Damage damage) {
        DataFolder data = context.data();
        return new Finding(
                "data folder", false, data.store() + " is damaged: " + damage.getMessage(), Damage.wayOut(data.root()));
    }

    private Finding dataFolder() throws IOException {
        Path root = context.data().root();
        Path existing = Stream.iterate(root, Objects::nonNull, Path::getParent)
                .filter(Files::exists)
                .findFirst()
                .orElseThrow();
        if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
            return new Finding("data folder", false, root + " cannot be written", FOLDER_FIX);
        }
        try (Answers store = new LocalAnswers(context.data())) {
            long room = Files.getFileStore(existing).getUsableSpace();
            String detail = String.format(
                    Locale.ROOT,
                    "%s: %d campaigns, %,d MiB free",
                    root,
                    store.statuses().size(),
                    room >> 20);
            return new Finding("data folder", room >= ROOM_WANTED, detail, room >= ROOM_WANTED ? "" : FOLDER_FIX);
        }
    }

    private Finding server(String url) {
        try {
            return new Finding(
                    "server", true, url + ": " + context.remote().workers().size() + " workers", "");
        } catch (IOException | Problem e) {
            return new Finding("server", false, String.valueOf(e.getMessage()), "check its address and WARPTUNE_TOKEN");
        }
    }
}
