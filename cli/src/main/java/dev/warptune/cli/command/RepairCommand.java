package dev.warptune.cli.command;

import dev.warptune.coordinator.store.Repair;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(description = "Make a damaged store usable again, with all that can be saved. The damaged files are kept.")
final class RepairCommand implements Callable<Integer> {
    private final Context context;

    RepairCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        context.requireNoServerOption("stop the coordinator, and repair its data folder on its own machine");
        Repair.Report report = Repair.run(context.data());
        context.answer(
                report,
                () -> context.terminal()
                        .print(
                                report.damage() == null
                                        ? "Found no damage in " + context.data().store() + "; nothing was changed."
                                        : words(report)));
        return 0;
    }

    /** Describes the repair. The report must be of a damaged store. */
    static String words(Repair.Report report) {
        List<String> lines = new ArrayList<>(List.of("The store was damaged: " + report.damage() + "."));
        Repair.Saved saved = report.saved();
        if (saved == null) {
            lines.add("It is in place now.");
            return String.join("\n", lines);
        }
        lines.add("Saved from it: " + counted(saved.campaigns(), "campaign") + " with "
                + counted(saved.results(), "result") + ", " + counted(saved.files(), "file") + ", and "
                + counted(saved.outcomes(), "measurement") + " that later runs can reuse.");
        lines.add(report.lost().isEmpty() ? "Nothing is known to be lost." : "Lost from it:");
        report.lost().forEach(loss -> lines.add("  " + loss));
        lines.add("The damaged files are in " + report.keptIn() + ". Delete that folder when you no longer want it.");
        return String.join("\n", lines);
    }

    private static String counted(long count, String thing) {
        return String.format(Locale.ROOT, "%,d %s%s", count, thing, count == 1 ? "" : "s");
    }
}
